-- The usual night as one MERGE. A changed row comes twice: with its key to close the old row, and without to be inserted.
MERGE INTO ${db}.usual t
USING (
  SELECT orderid AS merge_key, * FROM ${db}.increment
  UNION ALL
  SELECT NULL, i.* FROM ${db}.increment i
  JOIN ${db}.usual h ON i.orderid = h.orderid AND h.link_end_date = DATE '9999-12-31'
  WHERE NOT struct(i.userid, i.createtime, i.modifiedtime, i.status, i.amount, i.address)
    <=> struct(h.userid, h.createtime, h.modifiedtime, h.status, h.amount, h.address)
) s
ON t.orderid = s.merge_key AND t.link_end_date = DATE '9999-12-31'
WHEN MATCHED AND NOT struct(s.userid, s.createtime, s.modifiedtime, s.status, s.amount, s.address)
    <=> struct(t.userid, t.createtime, t.modifiedtime, t.status, t.amount, t.address)
  THEN UPDATE SET link_end_date = DATE '2015-08-20'
WHEN NOT MATCHED
  THEN INSERT (orderid, userid, createtime, modifiedtime, status, amount, address, link_start_date, link_end_date)
  VALUES (s.orderid, s.userid, s.createtime, s.modifiedtime, s.status, s.amount, s.address, DATE '2015-08-21', DATE '9999-12-31');
