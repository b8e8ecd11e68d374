package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.SparkSession;

/** All the bytes that a stored file holds, with its compression undone, as one character each. */
final class StoredBytes {
    private StoredBytes() {}

    /** Empty for a file that a running pipeline has just deleted. */
    static String of(File file, SparkSession spark) throws IOException {
        try {
            return unpacked(file, spark);
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            if (file.exists()) {
                throw e;
            }
            return "";
        }
    }

    private static String unpacked(File file, SparkSession spark) throws IOException {
        StringBuilder all = new StringBuilder(Files.readString(file.toPath(), ISO_8859_1));
        String name = file.getName();
        if (name.matches("part-.*\\.parquet")) {
            spark.read().parquet(file.getPath()).collectAsList().forEach(row -> IntStream.range(0, row.size())
                    .mapToObj(row::get)
                    .forEach(value ->
                            all.append(value instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : value)));
        } else if (name.matches("\\d+\\.changelog")) {
            try (InputStream in = new net.jpountz.lz4.LZ4BlockInputStream(new FileInputStream(file))) {
                all.append(new String(in.readAllBytes(), ISO_8859_1));
            }
        } else if (file.getPath().matches(".*/cold-.*/data")) {
            try (SequenceFile.Reader in = new SequenceFile.Reader(
                    spark.sparkContext().hadoopConfiguration(),
                    SequenceFile.Reader.file(new org.apache.hadoop.fs.Path(file.getPath())))) {
                Text key = new Text();
                for (BytesWritable value = new BytesWritable(); in.next(key, value); ) {
                    all.append(key).append(new String(value.copyBytes(), ISO_8859_1));
                }
            }
        }
        // Kryo marks the end of a text by the high bit of its last character.
        return all.chars()
                .map(each -> each & 0x7F)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
