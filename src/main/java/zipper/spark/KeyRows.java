package zipper.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import zipper.spark.lake.Slots;

/** The form in which a key's edits leave an executor. A row there is its values and its bookkeeping. */
enum KeyRows {
    /** All the key's rows as they are to be, for a table that is written anew. */
    WHOLE {
        @Override
        StructType schema(StructType row) {
            return row;
        }

        @Override
        List<@Nullable Object[]> results(List<Held> kept, List<Held> removed, List<Held> added) {
            return Stream.concat(added.stream(), kept.stream())
                    .<@Nullable Object[]>map(Held::fields)
                    .toList();
        }
    },

    /** Only what changes, as {@link Slots}. */
    CHANGED {
        @Override
        StructType schema(StructType row) {
            return new StructType()
                    .add(Slots.BEFORE, DataTypes.createArrayType(row))
                    .add(Slots.AFTER, DataTypes.createArrayType(row));
        }

        @Override
        List<@Nullable Object[]> results(List<Held> kept, List<Held> removed, List<Held> added) {
            Map<Long, List<List<Row>>> slots = new TreeMap<>();
            removed.forEach(row -> slot(slots, row).get(0).add(RowFactory.create(row.fields())));
            added.forEach(row -> slot(slots, row).get(1).add(RowFactory.create(row.fields())));
            // Only a repair meets several rows with one start. The one that stays cannot be told from its twins.
            for (Held row : kept) {
                slots.getOrDefault(row.start(), List.of()).forEach(side -> side.add(RowFactory.create(row.fields())));
            }
            return slots.values().stream()
                    .<@Nullable Object[]>map(sides ->
                            sides.stream().map(side -> side.toArray(Row[]::new)).toArray())
                    .toList();
        }

        private List<List<Row>> slot(Map<Long, List<List<Row>>> slots, Held row) {
            return slots.computeIfAbsent(row.start(), start -> List.of(new ArrayList<>(), new ArrayList<>()));
        }
    };

    record Held(long start, Object values, Object bookkeeping) {
        Object[] fields() {
            return new Object[] {values, bookkeeping};
        }
    }

    abstract StructType schema(StructType row);

    abstract List<@Nullable Object[]> results(List<Held> kept, List<Held> removed, List<Held> added);
}
