package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainObjectsTest {
    private final PlainObjects reader = new PlainObjects(StructType.fromDDL("ID LONG, N INT, NAME STRING"));

    private Object[] read(String json) {
        return reader.read(json.replace('\'', '"').getBytes(UTF_8), TimeUnit.MILLISECONDS);
    }

    @Test
    void fieldsComeInAnyOrderAndLetterCase() {
        assertThat(read("{'id':1,'n':2,'name':'a'}")).containsExactly(1L, 2, UTF8String.fromString("a"));
        assertThat(read("{'id':'3','more':{'n':[9]},'Name':4}")).containsExactly(3L, null, UTF8String.fromString("4"));
        assertThat(read("{'n':null,'':5,'id':6.0}")).containsExactly(6L, null, null);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':1,'ID':2}",
                "{'n':2147483648}",
                "{'id':9223372036854775808}",
                "{'id':1.5}",
                "{'id':1} 2",
                "{'id':1",
                "[1]",
                "",
                "{'schema':{},'payload':{}}",
                "{'op':'d'}"
            })
    void allElseIsLeftToTheTree(String json) {
        assertThat(read(json)).isNull();
    }
}
