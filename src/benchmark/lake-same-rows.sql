-- Fails unless zipper and the usual MERGE gave the same rows.
SELECT assert_true(
  (SELECT sum(bigint(hash(*))) FROM ${db}.usual) = (SELECT sum(bigint(hash(*))) FROM ${db}.young));
