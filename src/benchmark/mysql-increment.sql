-- The same steps as postgres-increment.sql, for MySQL's client.
CREATE TEMPORARY TABLE night AS
SELECT orderid, userid, createtime, modifiedtime, status, amount, address FROM dim LIMIT 0;
START TRANSACTION;
LOAD DATA LOCAL INFILE 'increment.csv' INTO TABLE night FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES;
UPDATE night n JOIN dim d ON d.orderid = n.orderid AND d.link_end_date = '9999-12-31'
SET d.link_end_date = '2015-08-20'
WHERE NOT (d.userid, d.createtime, d.modifiedtime, d.status, d.amount, d.address)
  <=> (n.userid, n.createtime, n.modifiedtime, n.status, n.amount, n.address);
INSERT INTO dim SELECT n.*, '2015-08-21', '9999-12-31' FROM night n
WHERE NOT EXISTS (SELECT 1 FROM dim d WHERE d.orderid = n.orderid AND d.link_end_date = '9999-12-31');
COMMIT;
