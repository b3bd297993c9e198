package zipper;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.temporal.JulianFields;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes Parquet with the library that Spark and Hive use, for what DuckDB cannot write. */
public final class ParquetMr {
    private ParquetMr() {}

    /** The rows have an {@code id} from 1, which {@code filling} gets, and then these fields. */
    public static Path write(Folder folder, String name, String fields, int rows, BiConsumer<Group, Integer> filling) {
        return write(folder, name, fields, rows, filling, options -> options);
    }

    public static Path write(
            Folder folder,
            String name,
            String fields,
            int rows,
            BiConsumer<Group, Integer> filling,
            UnaryOperator<ExampleParquetWriter.Builder> options) {
        Path file = folder.write(name, "");
        MessageType schema = MessageTypeParser.parseMessageType("message m { required int32 id; " + fields + " }");
        Configuration hadoop = new Configuration();
        hadoop.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
        hadoop.setBoolean("fs.file.impl.disable.cache", true);
        try (ParquetWriter<Group> writer = options.apply(
                        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(file.toUri()))
                                .withConf(hadoop)
                                .withType(schema)
                                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE))
                .build()) {
            for (int id = 1; id <= rows; id++) {
                Group row = new SimpleGroup(schema).append("id", id);
                filling.accept(row, id);
                writer.write(row);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return file;
    }

    public static NanoTime int96(String text) {
        LocalDateTime time = LocalDateTime.parse(text);
        return new NanoTime(
                (int) time.getLong(JulianFields.JULIAN_DAY), time.toLocalTime().toNanoOfDay());
    }
}
