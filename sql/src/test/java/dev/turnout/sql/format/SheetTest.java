package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SheetTest {
    private static final StructType COLUMNS =
            StructType.fromDDL("order_id BIGINT, amount DECIMAL(10, 2), placed DATE, paid BOOLEAN");

    private static List<String> read(String text) throws IOException {
        Sheet sheet = new Sheet(
                new java.io.ByteArrayInputStream(text.replace("¶", "\r\n").getBytes(UTF_8)), COLUMNS);
        List<String> rows = new ArrayList<>();
        for (Optional<Sheet.Line> line = sheet.next(); line.isPresent(); line = sheet.next()) {
            try {
                rows.add(Json.plainly(line.get().fields().get()).replaceAll("\"\\w+\":|[\"{}]", ""));
            } catch (UnreadableException e) {
                rows.add(line.get().number() + ": " + e.reason());
            }
        }
        return rows;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "order_id,amount,placed,paid¶1001,1234.50,2026-03-04,true¶2,0.5,2026-03-25,false",
                "\uFEFFOrders, March¶¶Order ID,Amount,Placed,Paid¶\"1,001\",\"$1,234.50\",3/4/2026,TRUE¶,,,¶2,.5,3/25/26,FALSE¶",
                "sep=;¶ORDER_ID;AMOUNT;PLACED;PAID;¶1.001;1.234,50 €;04.03.2026;yes;¶¶2;0,5;25.03.2026;no;",
                "order_id\tamount\tplaced\tpaid¶1001\t1 234,5\t04/03/2026 9:30 AM\t1¶2\t0,50\t25/03/2026\t0",
                "order_id | amount | placed | paid¶1001.0 | 1234.5 | 4 Mar 2026 | y¶2 | 0.500 | March 25, 2026 | n"
            })
    void everyWayOfSavingGivesTheSameRows(String text) throws IOException {
        assertThat(read(text)).containsExactly("1001,1234.50,2026-03-04,true", "2,0.50,2026-03-25,false");
    }

    @Test
    void whatHasTwoMeaningsOrHasLostDigitsIsRefusedWithItsLine() throws IOException {
        assertThat(read("order_id;amount;placed¶1;1,234;¶2;;03/04/2026¶1.23457E+17;;¶4;;46000¶5;1;;x"))
                .zipSatisfy(
                        List.of(
                                "2: .*decimals or thousands.*",
                                "3: .*day or with the month.*",
                                "4: .*lost its last digits.*",
                                "5: .*day number.*",
                                "6: it has 4 cells.*"),
                        (row, cause) -> assertThat(row).matches(cause));
        assertThatThrownBy(() -> read("a,b¶1,2")).hasMessageContaining("header with any of the columns order_id");
    }

    @Test
    void aLastRowOfTotalsIsNoData() throws IOException {
        assertThat(read("note,amount¶Total,1¶b,2¶,,¶ TOTAL:,3¶¶"))
                .containsExactly(
                        "Total,1.00",
                        "b,2.00",
                        "5: the last row starts with TOTAL:, and looks like the sum of the others; if it is data, move it up");
    }
}
