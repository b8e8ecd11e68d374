package dev.turnout.sql.expression;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** What Catalyst asks of an expression that is written in Java. It is always interpreted. */
abstract class Native extends Expression implements CodegenFallback, Serializable {
    private static final long serialVersionUID = 1;

    /** With its arguments, this tells it from other expressions of its class. */
    abstract Object identity();

    abstract Expression with(List<Expression> arguments);

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return with(Trees.list(children));
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public boolean foldable() {
        return children().forall(Expression::foldable);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        return CodegenFallback.super.doGenCode(context, result);
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return children();
    }

    @Override
    public boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Native expression
                && expression.canEqual(this)
                && identity().equals(expression.identity())
                && children().equals(expression.children());
    }

    @Override
    public int hashCode() {
        return Objects.hash(prettyName(), children());
    }

    /** Catalyst would look for a constructor that takes the one product element. */
    @Override
    @SuppressWarnings("unchecked") // That element is the children.
    public Expression makeCopy(Object[] elements) {
        return with(Trees.list((Seq<Expression>) elements[0]));
    }

    @Override
    public Expression clone() {
        return with(Trees.list(children()).stream()
                .map(child -> (Expression) child.clone())
                .toList());
    }
}
