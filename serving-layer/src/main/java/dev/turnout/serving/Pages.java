package dev.turnout.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.UsageException;
import dev.turnout.core.view.ViewRow;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A place in a view's served order, from which the next page starts. It stays valid while rows change. */
public final class Pages {
    private Pages() {}

    /** Null after a page that is not full. */
    public static @Nullable String next(List<ViewRow> page, int size) {
        return page.size() < size
                ? null
                : Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString((page.get(size - 1).measure() + " "
                                        + page.get(size - 1).key())
                                .getBytes(UTF_8));
    }

    static Predicate<ViewRow> after(String place) {
        try {
            String[] parts = new String(Base64.getUrlDecoder().decode(place), UTF_8).split(" ", 2);
            ViewRow last = new ViewRow(parts[parts.length - 1], Long.parseLong(parts[0]), "");
            return row -> ViewRow.ORDER.compare(row, last) > 0;
        } catch (IllegalArgumentException e) {
            throw new UsageException("after takes the value of next in the page before");
        }
    }
}
