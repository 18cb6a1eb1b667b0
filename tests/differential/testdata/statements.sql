-- A column of each type for the generated expressions, and statements that no generator would find.

CREATE TABLE v (
  id INT PRIMARY KEY, i INT, big BIGINT, u BIGINT UNSIGNED, d DECIMAL(12,2), f DOUBLE,
  s VARCHAR(40), ci VARCHAR(40) COLLATE utf8mb4_0900_ai_ci, b VARBINARY(40), num VARCHAR(40),
  dt DATE, ts DATETIME(3), txt VARCHAR(40)
) DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;

INSERT INTO v VALUES
(1,0,0,0,0,0,'','','','0','2024-01-31','2024-01-31 00:00:00','2024-01-31'),
(2,1,9007199254740993,9007199254740993,0.10,2.5,'Alice','Alice','Alice','1','2024-02-29','2024-02-29 23:59:59.999','2024-02-29 10:20:30'),
(3,-1,9007199254740992,18446744073709551615,-19.99,-0.5,'alice','alice',x'00ff','-2.5','2024-12-30','2024-12-30 13:00:00.500','2021-01-03 01:02:03.25'),
(4,3,-3000000001,1,0.11,1000000,'Zoë b','ZOE','Zoë','12abc','2021-01-03','1999-12-31 12:34:56.789','20230101'),
(5,200,5,200,1250.00,0.1,'a_b%','a_b','a_b','1e2','2000-01-01','2023-01-01 00:00:00.001','not a date'),
(6,-7,-1,3,2.50,123456.789,' Bob ','bob','ab',' 3 ','1970-01-01','2038-01-19 03:14:08','2023-02-30'),
(7,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL),
(8,2,100,2,3.00,3,'山田😀','zoë',x'61','007','2026-12-31','2018-12-31 09:05:00','99-1-2');

CREATE TABLE pairs (id INT PRIMARY KEY, a VARCHAR(9), b VARCHAR(9), x VARBINARY(9), y VARBINARY(9)) COLLATE=utf8mb4_0900_bin;

INSERT INTO pairs VALUES (1,'a,','b',x'6100',x'62'), (2,'a',',b',x'61',x'0062'), (3,NULL,'b',x'ff',x'fe'), (4,'<nil>','b',x'fe',x'fe'), (5,'a\0','b',NULL,''), (6,'a','\0b','',NULL);

CREATE TABLE days (k DATE PRIMARY KEY);

INSERT INTO days SELECT MAKEDATE(2003 + a.order_id - 101, 1) + INTERVAL b.order_id - 106 DAY FROM orders a, orders b;

CREATE TABLE clocks (id INT PRIMARY KEY, t TIME, t3 TIME(3), t6 TIME(6));
INSERT INTO clocks VALUES (1, '01:02:03.5', '01:02:03.45678', '-838:59:58.000001'), (2, '-00:00:01', '100:00:00', 10203), (3, NULL, NULL, NULL);
CREATE TABLE twins (id INT PRIMARY KEY, a VARCHAR(9) COLLATE utf8mb4_0900_bin, b VARCHAR(9) COLLATE utf8mb4_0900_bin);
INSERT INTO twins VALUES (1, 'a,', 'b'), (2, 'a', ',b'), (3, NULL, 'x'), (4, '<nil>', 'x'), (5, 'a,', 'b'), (6, 'a,', 'b'), (7, 'a\0', 'b'), (8, 'a', '\0b');

-- shapes

SELECT COUNT(DISTINCT a, b), COUNT(DISTINCT x, y), COUNT(DISTINCT x) FROM pairs;
SELECT COUNT(*) FROM (SELECT DISTINCT a, b FROM pairs) t;
SELECT COUNT(*) FROM (SELECT 1 FROM pairs GROUP BY x, y) t;
SELECT COUNT(*) FROM (SELECT a, b FROM pairs UNION SELECT a, b FROM pairs) t;
SELECT COUNT(DISTINCT ci), COUNT(DISTINCT s COLLATE utf8mb4_0900_ai_ci) FROM v;
SELECT COUNT(*) FROM (SELECT DISTINCT name COLLATE utf8mb4_0900_ai_ci FROM users) t;
SELECT id, (SELECT COUNT(*) FROM (SELECT DISTINCT tier FROM users) t WHERE LENGTH(tier) > v.i) FROM v ORDER BY id;
SELECT id FROM v WHERE i IN (SELECT DISTINCT qty FROM orders WHERE user_id < v.id) ORDER BY id;
SELECT id, (SELECT DISTINCT tier FROM users WHERE user_id = v.id) FROM v ORDER BY id;
SELECT SUM(s = 'Alice'), SUM(s = 'ALICE'), MAX(DATE_FORMAT(dt, '%m')), MAX(DATE_FORMAT(dt, '%M')) FROM v;
SELECT DATE_FORMAT(dt, '%y'), DATE_FORMAT(dt, '%Y') FROM v ORDER BY id;
SELECT DISTINCT tier AS c, name AS a, user_id AS b FROM users ORDER BY 2 DESC;
SELECT DISTINCT qty + 1, user_id FROM orders ORDER BY 2 DESC, 1;
SELECT DISTINCT qty + 1 FROM orders ORDER BY qty + 1 DESC;
SELECT DISTINCT tier AS c FROM users ORDER BY tier DESC;
SELECT DISTINCT tier, COUNT(*) FROM users GROUP BY tier, country ORDER BY 2, 1;
SELECT user_id AS tier, tier AS user_id FROM users ORDER BY 2, 1 DESC;
SELECT tier, country, COUNT(*), SUM(user_id), GROUPING(tier, country) FROM users GROUP BY tier, country WITH ROLLUP;
SELECT YEAR(ordered_on) AS y, AVG(amount) FROM orders GROUP BY y WITH ROLLUP HAVING COUNT(*) > 1;
SELECT ordered_on, MAX(note) FROM orders WHERE qty > 4 GROUP BY 1 WITH ROLLUP ORDER BY 1 DESC LIMIT 9;
SELECT f AS x, dt FROM v UNION ALL SELECT i, NULL FROM v UNION ALL SELECT 2.5, ts FROM v ORDER BY x DESC, 2;
SELECT tier, COUNT(*) FROM users WHERE user_id > 99 GROUP BY tier WITH ROLLUP;
SELECT IFNULL(tier, 'all') AS tier, COUNT(*) FROM users GROUP BY users.tier WITH ROLLUP;
SELECT user_id, SUM(amount) / SUM(SUM(amount)) OVER (), LAG(MAX(qty)) OVER w FROM orders GROUP BY user_id HAVING COUNT(*) > 1 WINDOW w AS (ORDER BY user_id) ORDER BY 1;
SELECT AVG(qty) * 3, ROUND(AVG(amount), 8), AVG(qty) > 3.25, 1 / 3 * 3, 2.00000 / 3 FROM orders WHERE qty < 10;
SELECT id, SUM(f) OVER w, AVG(d) OVER w, COUNT(d) OVER w, MIN(d) OVER w, MAX(s) OVER w FROM v WINDOW w AS (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) ORDER BY id;
SELECT order_id, SUM(amount) OVER (ORDER BY qty), AVG(qty) OVER (ORDER BY qty RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING) FROM orders ORDER BY 1;
SELECT order_id, CUME_DIST() OVER (ORDER BY qty), NTH_VALUE(amount, 2) OVER (PARTITION BY user_id ORDER BY order_id) FROM orders ORDER BY 1;
SELECT id, i > ALL (SELECT qty FROM orders), i < ANY (SELECT i FROM v), i = ALL (SELECT 1 FROM v WHERE id > 9), i <> SOME (SELECT 1) FROM v ORDER BY id;
SELECT id FROM v WHERE i = ANY (SELECT qty FROM orders) AND i <> ALL (SELECT 2) ORDER BY id;
SELECT id FROM v WHERE i NOT IN (SELECT big FROM v) ORDER BY id;
SELECT id FROM v WHERE d IN (SELECT qty FROM orders) ORDER BY id;
SELECT id FROM v WHERE dt IN (SELECT ts FROM v) ORDER BY id;
SELECT id, d IN (SELECT qty FROM orders), i IN (SELECT d FROM v WHERE id < 7), num IN (SELECT qty FROM orders) FROM v ORDER BY id;
SELECT a.id, b.id FROM v a JOIN v b ON a.d = b.i ORDER BY 1, 2;
SELECT a.id, b.id FROM v a JOIN v b ON a.big = b.u ORDER BY 1, 2;
SELECT a.id, b.id FROM v a JOIN v b ON a.ci = b.ci ORDER BY 1, 2;
SELECT a.id, b.id FROM v a JOIN v b ON a.d = b.id ORDER BY 1, 2;
SELECT a.id, b.id FROM v a JOIN v b ON a.dt = b.ts ORDER BY 1, 2;
SELECT id, (i, s) > (1, 'A'), (i, d) = (1, NULL), (i, s) IN ((1, 'Alice'), (3, NULL)) FROM v ORDER BY id;
SELECT id FROM v WHERE NOT (1 = NULL) OR NOT NULL OR id = 1;
SELECT @a := user_id + 1 AS x, @b := CASE WHEN user_id > 1 THEN 'y' ELSE 'n' END, CONCAT(@b, @a), IF(@b = 'y', 1, 0) FROM users;
SELECT @n := @n + 1 n, name FROM users, (SELECT @n := 0) init;
SELECT {d '2024-01-01'}, {t '01:02:03'}, {ts '2024-01-01 01:02:03.5'}, {fn TIMESTAMPADD(SQL_TSI_DAY, 1, {d '2024-01-01'})}, DATE '2024-01-31' + INTERVAL 1 MONTH;
SELECT SQL_BIG_RESULT N'text', plan, next, 1--1, größe FROM (SELECT 1 AS plan, 2 AS next, 3 AS größe) t;
SELECT TIMEDIFF(NOW(), UTC_TIMESTAMP()), LENGTH(NOW()), LENGTH(NOW(3)), LENGTH(CURTIME()), CURDATE() = UTC_DATE(), LENGTH(UTC_TIME());
SELECT GROUP_CONCAT(dt ORDER BY id), GROUP_CONCAT(f ORDER BY id), GROUP_CONCAT(s, d ORDER BY id) FROM v;
SELECT d FROM v UNION ALL SELECT SUM(d) FROM v UNION ALL SELECT 1;
SELECT dt FROM v UNION ALL SELECT NULL;
SELECT dt FROM v UNION ALL SELECT 'Total';
SELECT dt FROM v UNION SELECT ts FROM v;
SELECT big FROM v UNION SELECT u FROM v;
SELECT f FROM v UNION SELECT i FROM v;
SELECT x + 1 FROM (SELECT i AS x FROM v UNION ALL SELECT d FROM v) t;
SELECT SUM(x) FROM (SELECT 200 AS x UNION ALL SELECT -1 UNION ALL SELECT i FROM v) t;
SELECT x - 300 FROM (SELECT 200 AS x) t;
SELECT x FROM (SELECT i AS x FROM v UNION ALL SELECT NULL) t ORDER BY x;
SELECT x FROM (SELECT s AS x FROM v UNION ALL SELECT ci FROM v UNION ALL SELECT dt FROM v) t ORDER BY x;
SELECT k FROM days WHERE k > '2010-01-01 12:00:00' AND k < '2011-01-02 00:00:01' ORDER BY k;
SELECT k FROM days WHERE k IN ('2010-01-01', '2010-01-02 00:00:01', 20100103) ORDER BY k;
SELECT WEEK(k, 0), WEEK(k, 1), WEEK(k, 2), WEEK(k, 3), WEEK(k, 4), WEEK(k, 5), WEEK(k, 6), WEEK(k, 7) FROM days ORDER BY k;
SELECT YEARWEEK(k), YEARWEEK(k, 1), YEARWEEK(k, 4), YEARWEEK(k, 5), DATE_FORMAT(k, '%U %u %V %v %X %x') FROM days ORDER BY k;
SELECT STR_TO_DATE(DATE_FORMAT(k, '%X%V %W'), '%X%V %W'), STR_TO_DATE(DATE_FORMAT(k, '%x %v %a'), '%x %v %a'), STR_TO_DATE(DATE_FORMAT(k, '%Y %u %w'), '%Y %u %w') FROM days ORDER BY k;
SELECT * FROM clocks ORDER BY id;
SELECT id FROM clocks WHERE t = '01:02:04' OR t3 > '99:00:00' ORDER BY id;
SELECT MIN(t), MAX(t3), MIN(t6), COUNT(DISTINCT t) FROM clocks;
SELECT t, COUNT(*) FROM clocks GROUP BY t ORDER BY t;
SELECT CONCAT(t, ' ', t3), ADDTIME(t, t3), t + 0, COALESCE(t, t3) FROM clocks ORDER BY id;
SELECT t FROM clocks UNION ALL SELECT t3 FROM clocks;
SELECT a, b FROM twins WHERE id % 2 = 1 INTERSECT SELECT a, b FROM twins WHERE id % 2 = 0;
SELECT a, b FROM twins WHERE id % 2 = 1 EXCEPT SELECT a, b FROM twins WHERE id IN (2, 4, 8);
SELECT a, b FROM twins INTERSECT ALL SELECT a, b FROM twins WHERE id > 3;
SELECT a, b FROM twins EXCEPT ALL SELECT a, b FROM twins WHERE id IN (1, 4, 8);
SELECT a, b FROM twins UNION SELECT a, b FROM twins LIMIT 100;
SELECT id FROM twins UNION SELECT id + 3 FROM twins ORDER BY id DESC LIMIT 3 OFFSET 2;
SELECT id FROM twins UNION ALL SELECT id FROM clocks ORDER BY id DESC LIMIT 5, 3;
SELECT id FROM twins EXCEPT SELECT id FROM clocks ORDER BY id DESC LIMIT 1, 2;
SELECT id, (SELECT COUNT(*) FROM (SELECT id FROM twins INTERSECT SELECT id FROM clocks) x WHERE x.id <= p.id) FROM twins p ORDER BY id;
SELECT id FROM twins p WHERE EXISTS (SELECT id FROM clocks WHERE id = p.id EXCEPT SELECT id FROM clocks WHERE id = 2) ORDER BY id;
SELECT id FROM twins WHERE id IN (SELECT id FROM twins EXCEPT SELECT id FROM clocks) ORDER BY id;
SELECT SUM(1.5), NOW() > '2000-01-01', @unset IS NULL, @@div_precision_increment, CONNECTION_ID() > 0;
SELECT a, COUNT(*), CURDATE() > '2000-01-01' FROM twins GROUP BY a;
SELECT b, COUNT(*), NOW() FROM twins;
SELECT id, CUME_DIST() OVER (ORDER BY a), CUME_DIST() OVER (PARTITION BY b ORDER BY a DESC, id), CUME_DIST() OVER () FROM twins ORDER BY id;
SELECT CAST('0987-06-05' AS DATE), CAST('0001-01-01 01:02:03' AS DATETIME);
