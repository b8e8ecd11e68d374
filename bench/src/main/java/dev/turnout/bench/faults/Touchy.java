package dev.turnout.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.api.Column;
import dev.turnout.api.Contributions;
import dev.turnout.api.Extension;
import dev.turnout.api.Key;
import dev.turnout.api.Scope;
import dev.turnout.api.Shape;
import dev.turnout.api.View;
import dev.turnout.api.facts.Post;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** A user's view in Java that counts posts, and that a post's hashtag can make throw, explode or loop. */
public final class Touchy implements Extension, View<Post> {
    public static final String VIEW = "touchy";

    /** The hashtag {@code loops} loops while the file that the post's id names is there. */
    @Override
    public void contribute(Post post, Contributions out) {
        if (post.hashtags().contains("throws")) {
            throw new IllegalStateException("touched");
        }
        for (long row = 0; post.hashtags().contains("explodes"); row++) {
            out.count(Scope.WORLD, "row" + row);
        }
        while (post.hashtags().contains("loops") && new File(post.id()).exists()) {
            Thread.onSpinWait();
        }
        if (post.language().equals(Optional.of("zt"))) {
            out.count(Scope.WORLD, "posts");
        }
    }

    @Override
    public Shape<Post> shape() {
        return Shape.of(VIEW, Post.class)
                .keyedBy(Key.text("what"))
                .with(Column.count("count"))
                .trending(Shape.Bucket.HOUR);
    }

    @Override
    public List<View<?>> views() {
        return List.of(this);
    }

    /** A jar that only names this class, which every process of the harness has already. */
    public static String jar(Path directory) throws IOException {
        Path jar = directory.resolve("touchy.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("META-INF/services/" + Extension.class.getName()));
            out.write(Touchy.class.getName().getBytes(UTF_8));
        }
        return jar.toString();
    }
}
