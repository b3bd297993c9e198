-- The classic left join and union. It writes to a second table, since Spark cannot overwrite the one that it reads.
INSERT OVERWRITE TABLE classic
SELECT a.orderid, a.userid, a.createtime, a.modifiedtime, a.status, a.amount, a.address, a.link_start_date,
  CASE WHEN b.orderid IS NOT NULL AND a.link_end_date = '9999-12-31' THEN '2015-08-20' ELSE a.link_end_date END
FROM history a LEFT JOIN increment b ON a.orderid = b.orderid
UNION ALL
SELECT *, '2015-08-21', '9999-12-31' FROM increment;
