package dev.turnout.sql.lower;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.Json;
import dev.turnout.core.isolation.Budget;
import dev.turnout.sql.analyse.Catalyst;
import dev.turnout.sql.analyse.RowExpressions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.run.Tuple;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The expressions of {@code INSERT} and {@code DELETE}, which are written in the dialect of their table. */
public record Constants(Declared table) {
    public JsonNode value(Fragment written) {
        Expression value =
                RowExpressions.of(table.dialect().toSpark(written), table.dialect(), table.name(), new StructType());
        Budget.Trial<Object> result = Budget.trial(() -> new Tuple("", new Object[0]).evaluate(value));
        if (result.failure() != null) {
            throw written.error(result.failure());
        }
        return Typed.toJson(result.value(), value.dataType());
    }

    public Expression condition(Fragment written) {
        Expression condition =
                RowExpressions.of(table.dialect().toSpark(written), table.dialect(), table.name(), table.schema());
        if (!condition.dataType().equals(DataTypes.BooleanType)) {
            throw written.error("expected a condition, not a value of type "
                    + condition.dataType().simpleString());
        }
        return condition;
    }

    /** The texts of the constants that a condition compares something with, by {@code =} or {@code IN}. */
    public List<String> equated(Expression condition) {
        if (condition instanceof org.apache.spark.sql.catalyst.expressions.Not) {
            return List.of();
        }
        boolean equates = condition instanceof org.apache.spark.sql.catalyst.expressions.EqualTo
                || condition instanceof org.apache.spark.sql.catalyst.expressions.In;
        return Trees.list(condition.children()).stream()
                .flatMap(child -> equates && child.foldable()
                        ? Stream.ofNullable(child.eval(InternalRow.empty()))
                                .map(value -> Json.text(Typed.toJson(value, child.dataType())))
                        : equated(child).stream())
                .toList();
    }

    /** The same for two expressions that differ only in layout and in the case of keywords. */
    public static String normal(String lenses) {
        Respelled text = Respelled.of(Fragment.of(lenses));
        return Catalyst.about(
                text, () -> new CatalystSqlParser().parseExpression(lenses).sql());
    }
}
