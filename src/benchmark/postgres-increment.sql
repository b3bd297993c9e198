-- The usual SQL for the increment, in one transaction. For psql.
BEGIN;
CREATE TEMP TABLE night ON COMMIT DROP AS
SELECT orderid, userid, createtime, modifiedtime, status, amount, address FROM dim LIMIT 0;
\copy night FROM 'increment.csv' CSV HEADER
ANALYZE night;
UPDATE dim d SET link_end_date = '2015-08-20' FROM night n
WHERE d.orderid = n.orderid AND d.link_end_date = '9999-12-31'
  AND (d.userid, d.createtime, d.modifiedtime, d.status, d.amount, d.address)
    IS DISTINCT FROM (n.userid, n.createtime, n.modifiedtime, n.status, n.amount, n.address);
INSERT INTO dim SELECT *, '2015-08-21', '9999-12-31' FROM night n
WHERE NOT EXISTS (SELECT FROM dim d WHERE d.orderid = n.orderid AND d.link_end_date = '9999-12-31');
COMMIT;
