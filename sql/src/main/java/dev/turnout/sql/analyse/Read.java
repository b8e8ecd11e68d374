package dev.turnout.sql.analyse;

import dev.turnout.sql.expression.Trees;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.ExposesMetadataColumns;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** A leaf of a query: the rows of a stream, a table or a view. Its hidden columns, such as ROWTIME, are left out of {@code *}. */
public final class Read extends LogicalPlan implements LeafNode, MultiInstanceRelation, ExposesMetadataColumns {
    private final Input relation;
    private final List<Attribute> columns;
    private final boolean showsHidden;

    /** What a query knows of something that it reads. */
    public interface Input {
        String name();

        /** Its columns, and then the hidden ones, of which ROWTIME is the first. */
        StructType schema();

        int visible();

        /** Which columns are its key. Of a window's, the last two are its start and its end. */
        List<Integer> keys();

        Kind kind();
    }

    Read(Input relation) {
        this(
                relation,
                List.<Attribute>copyOf(Trees.<AttributeReference>list(DataTypeUtils.toAttributes(relation.schema()))),
                false);
    }

    /** With columns that a plan already has. */
    public Read(Input relation, List<Attribute> columns) {
        this(relation, columns, true);
    }

    private Read(Input relation, List<Attribute> columns, boolean showsHidden) {
        this.relation = relation;
        this.columns = columns;
        this.showsHidden = showsHidden;
    }

    public Input relation() {
        return relation;
    }

    /** All of them, hidden or not. */
    public List<Attribute> columns() {
        return columns;
    }

    @Override
    public Seq<Attribute> output() {
        return Trees.seq(showsHidden ? columns : columns.subList(0, relation.visible()));
    }

    @Override
    public Seq<Attribute> metadataOutput() {
        return Trees.seq(columns.subList(relation.visible(), columns.size()));
    }

    @Override
    public Read withMetadataColumns() {
        return new Read(relation, columns, true);
    }

    @Override
    public LogicalPlan newInstance() {
        return new Read(relation, columns.stream().map(Attribute::newInstance).toList(), showsHidden);
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Trees.seq(List.of());
    }

    @Override
    public LogicalPlan mapChildren(scala.Function1<LogicalPlan, LogicalPlan> change) {
        return this;
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return this;
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return relation.name();
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof Read;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Read read && columns.equals(read.columns) && showsHidden == read.showsHidden;
    }

    @Override
    public int hashCode() {
        return columns.hashCode();
    }

    /** Catalyst copies a node through its constructor, by reflection. This one never changes. */
    @Override
    public LogicalPlan makeCopy(Object[] arguments) {
        return this;
    }

    @Override
    public LogicalPlan clone() {
        return this;
    }

    /** The hidden column of a stream without a key column, which holds the bytes of each message's key. */
    public static final String RAW_KEY = " key";
}
