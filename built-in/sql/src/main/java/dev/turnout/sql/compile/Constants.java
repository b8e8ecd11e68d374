package dev.turnout.sql.compile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.Json;
import dev.turnout.sql.dialect.Dialect;
import dev.turnout.sql.dialect.Fragment;
import dev.turnout.sql.format.Typed;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;

/** The expressions of {@code INSERT} and {@code DELETE}, which are written in the dialect of their table. */
public record Constants(Declared table) {
    public JsonNode value(Fragment written) {
        Fragment fragment = table.dialect().toSpark(written);
        Expression parsed = Expressions.parse(fragment, table.dialect());
        Expression value = parsed instanceof Literal ? parsed : new Expressions(List.of()).scalar(fragment, parsed);
        return Typed.toJson(
                Expressions.about(fragment, () -> Optional.ofNullable(value.eval(InternalRow.empty())))
                        .orElse(null),
                value.dataType());
    }

    public Expression condition(Fragment written) {
        return Expressions.over(table.name(), table.schema())
                .condition(table.dialect().toSpark(written), table.dialect());
    }

    /** The texts of the constants that a condition compares something with, by {@code =} or {@code IN}. */
    public List<String> equated(Expression condition) {
        if (condition instanceof org.apache.spark.sql.catalyst.expressions.Not) {
            return List.of();
        }
        boolean equates = condition instanceof org.apache.spark.sql.catalyst.expressions.EqualTo
                || condition instanceof org.apache.spark.sql.catalyst.expressions.In;
        return Expressions.list(condition.children()).stream()
                .flatMap(child -> equates && child.foldable()
                        ? Stream.ofNullable(child.eval(InternalRow.empty()))
                                .map(value -> Json.text(Typed.toJson(value, child.dataType())))
                        : equated(child).stream())
                .toList();
    }

    /** The same for two expressions that differ only in layout and in the case of keywords. */
    public static String normal(String lenses) {
        return Expressions.parse(Fragment.of(lenses), Dialect.LENSES).sql();
    }
}
