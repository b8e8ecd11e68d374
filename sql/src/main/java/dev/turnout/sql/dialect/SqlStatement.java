package dev.turnout.sql.dialect;

import dev.turnout.storage.control.Catalogue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of a script. */
public sealed interface SqlStatement {
    record Column(Fragment path, Fragment type) {}

    record CreateTable(Fragment name, List<Column> columns, Fragment keyFormat, Fragment valueFormat)
            implements SqlStatement {}

    record InsertValues(Fragment table, List<Fragment> columns, List<List<Fragment>> rows) implements SqlStatement {}

    record DefineView(
            Fragment name,
            List<Fragment> select,
            Fragment from,
            @Nullable Fragment where,
            List<Fragment> groupBy,
            @Nullable Fragment having)
            implements SqlStatement {
        public Catalogue.UserView stored() {
            return new Catalogue.UserView(
                    name.text(),
                    texts(select),
                    from.text(),
                    where == null ? null : where.text(),
                    texts(groupBy),
                    having == null ? null : having.text());
        }

        public static DefineView of(Catalogue.UserView view) {
            return new DefineView(
                    Fragment.of(view.name()),
                    view.select().stream().map(Fragment::of).toList(),
                    Fragment.of(view.from()),
                    view.where() == null ? null : Fragment.of(view.where()),
                    view.groupBy().stream().map(Fragment::of).toList(),
                    view.having() == null ? null : Fragment.of(view.having()));
        }

        private static List<String> texts(List<Fragment> fragments) {
            return fragments.stream().map(Fragment::text).toList();
        }
    }

    record SetOption(Fragment key, Fragment value) implements SqlStatement {}

    record Show(boolean views) implements SqlStatement {}

    record Describe(Fragment name) implements SqlStatement {}

    record DropView(Fragment name, boolean ifExists) implements SqlStatement {}

    record Delete(Fragment table, Fragment where) implements SqlStatement {}

    record SelectAll(Fragment name, int limit) implements SqlStatement {}
}
