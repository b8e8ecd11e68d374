package dev.turnout.sql.lower;

import dev.turnout.sql.analyse.Catalyst;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.expression.Checks;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.parse.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;

/** {@code INSERT INTO stream SELECT …}: the stream's rows are its own and those of each such query. */
final class Merges {
    private Merges() {}

    /** A declared stream's rows, as a view has them. */
    static ViewCompiler.Shaped keysFirst(Relation declared, Lowering lowering) {
        List<Attribute> all = Stream.of(declared.schema().fields())
                .map(field -> Trees.column(field.name(), field.dataType()))
                .toList();
        List<Attribute> shown = Stream.concat(
                        declared.keys().stream(),
                        IntStream.range(0, declared.visible()).boxed().filter(i -> !declared.keys()
                                .contains(i)))
                .map(all::get)
                .toList();
        Lowered rows = lowering.lower(new Read(declared, all), Need.IDENTITY)
                .select(Stream.concat(shown.stream(), Stream.of(all.get(declared.visible())))
                        .toList());
        return new ViewCompiler.Shaped(
                rows, Lowered.schemaOf(shown), declared.keys().size(), Kind.STREAM, -1, false);
    }

    static ViewCompiler.Shaped of(
            ViewCompiler.Shaped own,
            List<Select> inserts,
            Function<Select, ViewCompiler.Shaped> compile,
            Lowering lowering) {
        List<Lowered> branches = new ArrayList<>(List.of(own.rows()));
        for (Select insert : inserts) {
            ViewCompiler.Shaped more = compile.apply(insert);
            if (Stream.of(own, more).anyMatch(rows -> rows.kind() != Kind.STREAM || !rows.isTimed())) {
                throw insert.text()
                        .at(0)
                        .error(
                                "INSERT INTO … SELECT adds a stream's rows to a stream; put tables together with UNION ALL");
            }
            branches.add(Catalyst.about(insert.text(), () -> more.rows().select(matched(own, more))));
        }
        return own.with(lowering.union(branches, own.rows().columns()));
    }

    /** By name. A key column may have another, as it had in ksqlDB, and one that the stream lacks is left out. */
    private static List<Expression> matched(ViewCompiler.Shaped own, ViewCompiler.Shaped more) {
        List<Attribute> given = more.rows().columns();
        List<String> names = List.of(own.columns().fieldNames());
        List<Expression> items = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            int byName = indexOf(List.of(more.columns().fieldNames()), names.get(i));
            int at = byName < 0 && i < own.keys() && own.keys() == more.keys() ? i : byName;
            DataType type = own.columns().fields()[i].dataType();
            if (at < 0 || !Cast.canANSIStoreAssign(given.get(at).dataType(), type)) {
                throw new IllegalArgumentException(
                        "the stream has the column " + names.get(i) + " " + Types.name(type) + ", and the query "
                                + (at < 0
                                        ? "selects none of that name"
                                        : "gives " + Types.name(given.get(at).dataType())));
            }
            items.add(Checks.of(Trees.alias(Trees.cast(given.get(at), type), names.get(i)), names.get(i)));
        }
        Stream.of(more.columns().fieldNames())
                .skip(more.keys())
                .filter(name -> indexOf(names, name) < 0)
                .forEach(name -> {
                    throw new IllegalArgumentException(
                            "the query selects " + name + ", and the stream has no such column");
                });
        items.add(given.get(given.size() - 1));
        return items;
    }

    private static int indexOf(List<String> names, String name) {
        return IntStream.range(0, names.size())
                .filter(i -> names.get(i).equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }
}
