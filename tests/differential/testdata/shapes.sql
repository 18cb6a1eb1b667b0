-- Query shapes in the style of BI tools, and their data. Each statement ends a line with ";".

CREATE TABLE access_logs (
  host VARCHAR(64) NOT NULL,
  ts DATETIME(3) NOT NULL,
  id BIGINT NOT NULL,
  user_id INT,
  method VARCHAR(8) NOT NULL,
  path VARCHAR(255) NOT NULL,
  status SMALLINT NOT NULL,
  bytes BIGINT,
  latency_ms DOUBLE,
  cached TINYINT(1),
  PRIMARY KEY (host, ts, id)
) DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;

CREATE TABLE users (
  user_id INT NOT NULL,
  name VARCHAR(64) NOT NULL,
  country CHAR(2),
  tier VARCHAR(16) NOT NULL,
  signed_up DATE NOT NULL,
  PRIMARY KEY (user_id)
) DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;

CREATE TABLE orders (
  order_id BIGINT NOT NULL,
  user_id INT NOT NULL,
  ordered_on DATE NOT NULL,
  qty INT NOT NULL,
  amount DECIMAL(12,2) NOT NULL,
  note TEXT,
  PRIMARY KEY (order_id)
) DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;

INSERT INTO access_logs VALUES
('www.example.com','2023-12-30 08:15:00.000',1,6,'GET','/api/v1/items/42',200,512,202.25,NULL),
('api.example.com','2023-12-31 23:59:59.999',2,2,'GET','/search?q=100%',404,1024,298.5,1),
('cdn.example.com','2024-01-01 00:00:00.000',3,1,'POST','/login',200,0,222.125,1),
('WWW.example.com','2024-01-01 00:04:59.500',4,2,'GET','/Login',404,70001,NULL,0),
('api.example.com','2024-01-01 00:05:00.000',5,4,'PUT','/café',200,123457,321.25,NULL),
('www.example.com','2024-01-06 12:30:45.250',6,NULL,'GET','/api/v1/items',200,0,499.875,NULL),
('api.example.com','2024-01-07 06:00:00.000',7,3,'GET','/img/a_b.png',404,NULL,214.625,0),
('cdn.example.com','2024-01-08 09:10:11.120',8,5,'GET','/',200,70001,417.875,NULL),
('WWW.example.com','2024-01-31 23:30:00.000',9,4,'PUT','/api/v1/items/42',500,1024,50.0,0),
('api.example.com','2024-02-01 00:30:00.000',10,1,'POST','/search?q=100%',500,70001,105.5,NULL),
('www.example.com','2024-02-14 14:14:14.014',11,NULL,'POST','/login',404,3000000001,160.875,1),
('api.example.com','2024-02-29 10:00:00.000',12,6,'GET','/Login',500,1024,127.25,1),
('cdn.example.com','2024-02-29 10:20:00.000',13,2,'PUT','/café',301,70001,153.75,0),
('WWW.example.com','2024-03-01 10:40:00.000',14,99,'GET','/api/v1/items',200,1024,311.875,NULL),
('api.example.com','2024-03-10 02:30:00.000',15,NULL,'GET','/img/a_b.png',200,512,387.75,1),
('www.example.com','2024-03-31 22:00:00.000',16,NULL,'GET','/',404,0,492.625,NULL),
('api.example.com','2024-04-01 01:00:00.000',17,6,'GET','/api/v1/items/42',404,1024,356.0,1),
('cdn.example.com','2024-04-15 17:45:30.000',18,99,'GET','/search?q=100%',200,0,430.125,1),
('WWW.example.com','2024-05-20 05:05:05.005',19,2,'GET','/login',500,NULL,374.375,NULL),
('api.example.com','2024-06-30 23:00:00.000',20,99,'POST','/Login',500,1024,367.0,0),
('www.example.com','2024-07-01 00:00:01.000',21,1,'GET','/café',404,2049,182.0,0),
('api.example.com','2024-07-04 16:20:00.000',22,99,'GET','/api/v1/items',200,0,NULL,1),
('cdn.example.com','2024-08-18 19:00:00.000',23,NULL,'POST','/img/a_b.png',200,9007199254740993,469.5,1),
('WWW.example.com','2024-09-30 11:11:11.111',24,99,'GET','/',200,2049,281.375,1),
('api.example.com','2024-10-01 07:07:07.000',25,5,'GET','/api/v1/items/42',500,123457,212.75,1),
('www.example.com','2024-11-03 01:30:00.000',26,4,'GET','/search?q=100%',200,512,42.5,1),
('api.example.com','2024-12-29 13:00:00.000',27,4,'PUT','/login',200,0,248.375,0),
('cdn.example.com','2024-12-30 13:00:00.000',28,5,'POST','/Login',404,0,74.625,0),
('WWW.example.com','2024-12-31 23:59:59.000',29,6,'PUT','/café',404,512,353.625,0),
('api.example.com','2025-01-01 00:00:00.001',30,99,'PUT','/api/v1/items',301,3000000001,399.375,1);

INSERT INTO users VALUES
(1,'Alice','US','pro','2023-01-31'),
(2,'alice','GB','free','2023-06-15'),
(3,'Zoë','DE','pro','2023-12-31'),
(4,'O''Brien',NULL,'free','2024-02-29'),
(5,'山田','JP','team','2024-03-01'),
(6,'Bob ','US','free','2024-07-04'),
(7,'Bob','US','team','2024-12-30');

INSERT INTO orders VALUES
(101,1,'2023-12-31',1,19.99,NULL),
(102,1,'2024-01-01',3,59.97,'gift'),
(103,2,'2024-01-07',2,0.10,''),
(104,3,'2024-02-29',1,0.20,'Gift wrap'),
(105,3,'2024-03-31',10,1250.00,'bulk'),
(106,4,'2024-04-01',1,-19.99,'refund'),
(107,5,'2024-06-30',7,333.33,'急ぎ'),
(108,1,'2024-07-01',2,59.97,NULL),
(109,5,'2024-10-15',4,1000000.01,'bulk'),
(110,6,'2024-12-30',1,5.00,NULL),
(111,3,'2024-12-31',5,75.25,'50% off'),
(112,2,'2025-01-01',2,12.50,NULL);

-- shapes

-- powerquery_preview
SELECT * FROM (SELECT * FROM `users`) AS `_` ORDER BY `user_id` LIMIT 4096;

-- powerquery_wrapped_limit
SELECT * FROM (SELECT * FROM `users`) AS `_` LIMIT 1000;

-- powerquery_nested_steps
SELECT `_`.`id`, `_`.`kb` FROM (SELECT `_`.`id`, `_`.`status`, `_`.`bytes` / 1024 AS `kb` FROM (SELECT `$Table`.`id`, `$Table`.`status`, `$Table`.`bytes` FROM `access_logs` `$Table`) `_` WHERE `_`.`bytes` IS NOT NULL) `_` WHERE `_`.`status` = 200 AND `_`.`status` IS NOT NULL ORDER BY `_`.`id` LIMIT 1000;

-- powerquery_group_rows
SELECT `rows`.`method` AS `method`, COUNT(1) AS `Count`, COUNT(DISTINCT `rows`.`user_id`) + MAX(CASE WHEN `rows`.`user_id` IS NULL THEN 1 ELSE 0 END) AS `Users` FROM (SELECT `method`, `user_id` FROM `access_logs`) `rows` GROUP BY `method` ORDER BY `method`;

-- powerquery_merge
SELECT `$Outer`.`id`, `$Inner`.`name` FROM (SELECT `id`, `user_id` AS `k` FROM `access_logs` WHERE `status` >= 400) `$Outer` LEFT OUTER JOIN `users` `$Inner` ON `$Outer`.`k` = `$Inner`.`user_id` OR `$Outer`.`k` IS NULL AND `$Inner`.`user_id` IS NULL ORDER BY `$Outer`.`id`;

-- powerbi_total_exact
SELECT `host`, SUM(`bytes`) AS `a0` FROM `access_logs` GROUP BY `host` ORDER BY `host` LIMIT 1000001;

-- powerbi_average
SELECT `user_id`, AVG(`qty`) AS `a0`, AVG(`amount`) AS `a1`, SUM(`amount`) / SUM(`qty`) AS `a2` FROM `orders` GROUP BY `user_id` ORDER BY `user_id`;

-- msquery_date_escapes
SELECT access_logs_0.id, access_logs_0.ts FROM access_logs access_logs_0 WHERE (access_logs_0.ts >= {ts '2024-02-01 00:00:00'}) AND (access_logs_0.ts < {d '2024-04-01'}) ORDER BY access_logs_0.id;

-- msquery_outer_join_escape
SELECT users_0.name, orders_0.order_id FROM {oj users users_0 LEFT OUTER JOIN orders orders_0 ON users_0.user_id = orders_0.user_id} ORDER BY users_0.user_id, orders_0.order_id;

-- msquery_function_escapes
SELECT {fn UCASE(name)} AS 'Upper', {fn YEAR(signed_up)} AS 'Year', {fn CONCAT(tier, {fn IFNULL(country, 'xx')})} AS 'Tag' FROM users ORDER BY user_id;

-- msquery_comma_join
SELECT users_0.tier, Count(*), Sum(orders_0.amount) AS 'Sum of amount' FROM users users_0, orders orders_0 WHERE orders_0.user_id = users_0.user_id GROUP BY users_0.tier HAVING (Sum(orders_0.amount) > 100) ORDER BY users_0.tier;

-- tableau_filter_domain
SELECT DISTINCT `access_logs`.`method` AS `Request Method` FROM `access_logs` ORDER BY 1 ASC;

-- tableau_grand_total
SELECT SUM(1) AS `cnt:orders:ok`, SUM(`orders`.`amount`) AS `sum:amount:ok`, MIN(`orders`.`ordered_on`) AS `min:day:ok` FROM `orders` HAVING (COUNT(1) > 0) ORDER BY 1;

-- tableau_month_trunc
SELECT ADDDATE(DATE_FORMAT(`access_logs`.`ts`, '%Y-%m-01 00:00:00'), INTERVAL 0 SECOND) AS `tmn:ts:ok`, COUNT(1) AS `cnt` FROM `access_logs` GROUP BY 1 ORDER BY 1;

-- tableau_week_trunc
SELECT FROM_DAYS(TO_DAYS(`orders`.`ordered_on`) - (DAYOFWEEK(`orders`.`ordered_on`) - 1)) AS `twk:day:ok`, SUM(`orders`.`amount`) AS `sum:amount:ok` FROM `orders` GROUP BY 1 ORDER BY 1;

-- tableau_top_n_join
SELECT `l`.`path`, `l`.`method`, COUNT(1) AS `n` FROM `access_logs` `l` INNER JOIN (SELECT `path`, COUNT(1) AS `$__alias__0` FROM `access_logs` GROUP BY 1 ORDER BY 2 DESC, 1 ASC LIMIT 3) `t0` ON (`l`.`path` <=> `t0`.`path`) GROUP BY 1, 2 ORDER BY 1, 2;

-- tableau_fixed_level
SELECT `o`.`order_id`, ROUND(`o`.`amount` / `t0`.`total`, 4) AS `share` FROM `orders` `o` INNER JOIN (SELECT `user_id`, SUM(`amount`) AS `total` FROM `orders` GROUP BY 1) `t0` ON (`o`.`user_id` = `t0`.`user_id`) ORDER BY 1;

-- tableau_contains
SELECT `id`, (CASE WHEN ISNULL(`user_id`) THEN 'anonymous' ELSE CAST(`user_id` AS CHAR) END) AS `who` FROM `access_logs` WHERE (LOCATE('login', LOWER(`path`)) > 0) AND (`ts` >= TIMESTAMP('2024-01-01 00:00:00')) ORDER BY 1;

-- metabase_by_week
SELECT STR_TO_DATE(CONCAT(YEARWEEK(`access_logs`.`ts`), ' Sunday'), '%X%V %W') AS `ts`, COUNT(*) AS `count` FROM `access_logs` GROUP BY STR_TO_DATE(CONCAT(YEARWEEK(`access_logs`.`ts`), ' Sunday'), '%X%V %W') ORDER BY STR_TO_DATE(CONCAT(YEARWEEK(`access_logs`.`ts`), ' Sunday'), '%X%V %W') ASC;

-- metabase_by_month
SELECT STR_TO_DATE(CONCAT(DATE_FORMAT(`access_logs`.`ts`, '%Y-%m'), '-01'), '%Y-%m-%d') AS `ts`, COUNT(*) AS `count` FROM `access_logs` GROUP BY STR_TO_DATE(CONCAT(DATE_FORMAT(`access_logs`.`ts`, '%Y-%m'), '-01'), '%Y-%m-%d') ORDER BY STR_TO_DATE(CONCAT(DATE_FORMAT(`access_logs`.`ts`, '%Y-%m'), '-01'), '%Y-%m-%d') ASC;

-- metabase_by_quarter
SELECT STR_TO_DATE(CONCAT(YEAR(`ordered_on`), '-', (QUARTER(`ordered_on`) * 3) - 2, '-01'), '%Y-%m-%d') AS `quarter`, SUM(`amount`) AS `sum` FROM `orders` GROUP BY 1 ORDER BY 1;

-- metabase_by_year
SELECT MAKEDATE(YEAR(`ordered_on`), 1) AS `year`, COUNT(DISTINCT `user_id`) AS `count` FROM `orders` GROUP BY MAKEDATE(YEAR(`ordered_on`), 1) ORDER BY MAKEDATE(YEAR(`ordered_on`), 1) ASC;

-- metabase_histogram
SELECT FLOOR(`latency_ms` / 100.0) * 100.0 AS `latency_ms`, COUNT(*) AS `count` FROM `access_logs` GROUP BY FLOOR(`access_logs`.`latency_ms` / 100.0) * 100.0 ORDER BY 1 ASC;

-- metabase_implicit_join
SELECT `users__via__user_id`.`country` AS `users__via__user_id__country`, SUM(CASE WHEN `orders`.`qty` > 1 THEN 1 ELSE 0.0 END) / COUNT(*) AS `share` FROM `orders` LEFT JOIN `users` AS `users__via__user_id` ON `orders`.`user_id` = `users__via__user_id`.`user_id` GROUP BY `users__via__user_id`.`country` ORDER BY `users__via__user_id`.`country` ASC;

-- metabase_fingerprint
SELECT `source`.`s1` AS `s1`, `source`.`amount` AS `amount` FROM (SELECT `orders`.`order_id` AS `order_id`, SUBSTRING(`orders`.`note`, 1, 1234) AS `s1`, `orders`.`amount` AS `amount` FROM `orders`) AS `source` ORDER BY `source`.`order_id` LIMIT 10000;

-- metabase_contains_underscore
SELECT `id`, `path` FROM `access_logs` WHERE LOWER(`path`) LIKE '%\_%' ORDER BY `id`;

-- superset_by_week
SELECT DATE(DATE_SUB(ts, INTERVAL DAYOFWEEK(ts) - 1 DAY)) AS ts, COUNT(*) AS `COUNT(*)` FROM access_logs WHERE ts >= STR_TO_DATE('2024-01-01 00:00:00.000000', '%Y-%m-%d %H:%i:%s.%f') GROUP BY DATE(DATE_SUB(ts, INTERVAL DAYOFWEEK(ts) - 1 DAY)) ORDER BY `COUNT(*)` DESC, 1 LIMIT 10000;

-- superset_by_quarter
SELECT MAKEDATE(YEAR(ordered_on), 1) + INTERVAL QUARTER(ordered_on) QUARTER - INTERVAL 1 QUARTER AS q, sum(amount) AS `SUM(amount)` FROM orders GROUP BY 1 ORDER BY 1 LIMIT 10000;

-- superset_virtual_dataset
SELECT tier AS tier, max(amount) AS `MAX(amount)` FROM (SELECT o.*, u.tier FROM orders o JOIN users u USING (user_id)) AS virtual_table WHERE tier IN ('pro', 'team') AND ordered_on < STR_TO_DATE('2025-01-01', '%Y-%m-%d') GROUP BY tier ORDER BY `MAX(amount)` DESC LIMIT 100;

-- grafana_time_series
SELECT UNIX_TIMESTAMP(ts) DIV 300 * 300 AS "time", host AS metric, MAX(latency_ms) AS "value" FROM access_logs WHERE ts BETWEEN FROM_UNIXTIME(1704067200) AND FROM_UNIXTIME(1706745600) GROUP BY 1, 2 ORDER BY 1, 2;

-- grafana_raw_points
SELECT UNIX_TIMESTAMP(ts) AS time_sec, latency_ms AS value FROM access_logs WHERE host IN ('api.example.com') AND path REGEXP '^/(api|login)' ORDER BY ts DESC LIMIT 50;

-- grafana_error_rate
SELECT host, SUM(status >= 500) AS errors, ROUND(100 * SUM(status >= 400) / COUNT(*), 1) AS pct FROM access_logs GROUP BY host ORDER BY pct DESC, host;

-- dbeaver_page
SELECT x.* FROM access_logs x WHERE (x.host, x.ts) > ('api.example.com', '2024-07-01 00:00:00') ORDER BY x.host, x.ts, x.id LIMIT 2, 5;

-- pivot_rollup
SELECT method, status, COUNT(*) AS n FROM access_logs GROUP BY method, status WITH ROLLUP ORDER BY GROUPING(method), method, GROUPING(status), status;

-- window_running_total
SELECT order_id, SUM(amount) OVER (PARTITION BY user_id ORDER BY ordered_on ROWS UNBOUNDED PRECEDING) AS running FROM orders ORDER BY order_id;

-- window_over_aggregate
SELECT method, COUNT(*) AS n, RANK() OVER (ORDER BY COUNT(*) DESC) AS r, SUM(COUNT(*)) OVER () AS total FROM access_logs GROUP BY method ORDER BY method;

-- window_latest_per_key
WITH ranked AS (SELECT host, id, ROW_NUMBER() OVER (PARTITION BY host ORDER BY ts DESC) AS rn FROM access_logs) SELECT host, id FROM ranked WHERE rn = 1 ORDER BY host;

-- date_spine
WITH RECURSIVE days (d) AS (SELECT DATE('2023-12-30') UNION ALL SELECT d + INTERVAL 1 DAY FROM days WHERE d < '2024-01-03') SELECT d, COUNT(l.id) AS n FROM days LEFT JOIN access_logs l ON DATE(l.ts) = days.d GROUP BY d ORDER BY d;

-- union_of_totals
SELECT tier AS label, COUNT(*) AS n FROM users GROUP BY tier UNION ALL SELECT 'Total', COUNT(*) FROM users ORDER BY n, label;

-- anti_join
SELECT u.user_id, u.name FROM users u WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.user_id = u.user_id AND o.amount > 10) ORDER BY u.user_id;

-- binary_collation
SELECT name, name = 'alice' AS eq, name = 'Bob' AS no_pad, name LIKE 'a%' AS prefix, name COLLATE utf8mb4_0900_ai_ci = 'ZOE' AS folded FROM users ORDER BY name;

-- list_per_group
SELECT status, GROUP_CONCAT(DISTINCT method ORDER BY method SEPARATOR ', ') AS methods FROM access_logs GROUP BY status ORDER BY status;

-- local_time_of_day
SELECT HOUR(CONVERT_TZ(ts, '+00:00', '+09:00')) DIV 6 AS part, COUNT(*) AS n, ROUND(STDDEV_POP(latency_ms), 3) AS sd FROM access_logs GROUP BY part ORDER BY part;

-- text_label_from_date
SELECT CONCAT(signed_up, ' ', RPAD(name, 8, '.'), tier) AS label, WEEK(signed_up, 3) AS iso_week FROM users ORDER BY user_id;
