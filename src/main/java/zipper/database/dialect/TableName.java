package zipper.database.dialect;

/** A table, in a schema that is named. */
public record TableName(String schema, String table) {}
