-- Queries whose answers still differ from MySQL's, under their reasons.

-- Negative zero is shown as 0.
SELECT -(f) FROM v ORDER BY id;
SELECT CEIL(f) FROM v ORDER BY id;
SELECT FORMAT(f, 0) FROM v ORDER BY id;
SELECT f / -3 FROM v ORDER BY id;

-- Every value is NULL; only the type that a literal NULL argument leads to differs.
SELECT FROM_UNIXTIME(1704067200 + NULL) FROM v ORDER BY id;
SELECT INSERT(NULL, 1, 0, NULL) FROM v ORDER BY id;
SELECT INSERT(NULL, 5, i, 'alice') FROM v ORDER BY id;
SELECT LPAD(NULL, 5, '') FROM v ORDER BY id;
SELECT REPEAT(NULL, 1) FROM v ORDER BY id;
SELECT REPEAT(NULL, 5) FROM v ORDER BY id;
SELECT REPEAT(NULL, i) FROM v ORDER BY id;
SELECT RPAD(NULL, -2, txt) FROM v ORDER BY id;
SELECT RPAD(NULL, 1, 'a') FROM v ORDER BY id;

-- MySQL prints an integer branch without the fraction digits of the column's type.
SELECT IF(18446744073709551615, u, 2.50) FROM v ORDER BY id;

-- LEAST of a datetime and text that is no date is NULL here. MySQL skips that text.
SELECT LEAST(ts, txt) FROM v ORDER BY id;

-- MySQL gives NULLIF the type to which it converted a literal for the comparison.
SELECT NULLIF('3', big) FROM v ORDER BY id;

-- TIMEDIFF of a time and a datetime is always NULL here, and in MySQL only mostly.
SELECT TIMEDIFF('1 02:03', ts) FROM v ORDER BY id;
SELECT TIMEDIFF(TIME(ts), ts) FROM v ORDER BY id;

-- A date written as a number is a date here. MySQL stops taking it for one beside NULL or text.
SELECT dt NOT BETWEEN 20240131 AND NULL FROM v ORDER BY id;
SELECT dt NOT BETWEEN 20240131 AND txt FROM v ORDER BY id;
SELECT dt NOT BETWEEN txt AND 20240131 FROM v ORDER BY id;
SELECT dt NOT IN (20240131, NULL) FROM v ORDER BY id;
SELECT id FROM v WHERE dt NOT BETWEEN 20240131 AND NULL ORDER BY id;
SELECT id FROM v WHERE dt NOT BETWEEN 20240131 AND txt ORDER BY id;
SELECT id FROM v WHERE dt NOT BETWEEN txt AND 20240131 ORDER BY id;
SELECT id FROM v WHERE ts IN (NULL, 20240131) ORDER BY id;
SELECT ts IN (NULL, 20240131) FROM v ORDER BY id;

-- NTH_VALUE is missing, which is an error.
SELECT order_id, CUME_DIST() OVER (ORDER BY qty), NTH_VALUE(amount, 2) OVER (PARTITION BY user_id ORDER BY order_id) FROM orders ORDER BY 1;

-- A UNION inside a query keeps the stock type, whose decimals have 30 fraction digits.
SELECT x + 1 FROM (SELECT i AS x FROM v UNION ALL SELECT d FROM v) t;
