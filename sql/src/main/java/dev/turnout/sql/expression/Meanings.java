package dev.turnout.sql.expression;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each of ksqlDB's functions means in Spark SQL, over its arguments {@code _0}, {@code _1}, … */
final class Meanings {
    private static final String SPLIT =
            "if(_1 = '', split(_0, ''), split(_0, concat('\\\\Q', replace(_1, '\\\\E', '\\\\E\\\\\\\\E\\\\Q'), '\\\\E')))";
    private static final String ARC =
            "2 * asin(least(1, sqrt(pow(sin(radians(_2 - _0) / 2), 2) + cos(radians(_0)) * cos(radians(_2)) * pow(sin(radians(_3 - _1) / 2), 2))))";
    private static final String ENCODED = "ksql_from_bytes(ksql_to_bytes(_0, _1), _2)";

    /** By name and number of arguments. */
    private static final Map<String, String> BY_CALL = Stream.of(
                    "len/1 length(_0)",
                    "trim/1 ksql_trim(_0)",
                    "extractjsonfield/2 ksql_json_field(_0, _1)",
                    "to_json_string/1 if(_0 IS NULL, 'null', ksql_to_json(_0))",
                    "is_json_string/1 if(_0 IS NULL, false, ksql_is_json(_0))",
                    "json_items/1 ksql_json_items(_0)",
                    "json_records/1 ksql_json_records(_0)",
                    "json_array_contains/2 if(_0 IS NULL, false, ksql_json_has(_0, if(_1 IS NULL, 'null', ksql_to_json(_1))))",
                    "json_keys/1 json_object_keys(_0)",
                    "split/2 " + SPLIT,
                    "split_part/3 try_element_at(" + SPLIT + ", nullif(_2, 0))",
                    "regexp_split_to_array/2 split(_0, _1)",
                    "regexp_extract/2 get(regexp_extract_all(_1, _0, 0), 0)",
                    "regexp_extract/3 get(regexp_extract_all(_1, _0, _2), 0)",
                    "regexp_extract_all/2 regexp_extract_all(_1, _0, 0)",
                    "regexp_extract_all/3 regexp_extract_all(_1, _0, _2)",
                    "mask/1 mask(_0, 'X', 'x', 'n', '-')",
                    "initcap/1 ksql_initcap(_0)",
                    "instr/3 ksql_instr(_0, _1, _2, 1)",
                    "instr/4 ksql_instr(_0, _1, _2, _3)",
                    "lpad/3 if(_1 < 0 OR length(_2) = 0, NULL, lpad(_0, _1, _2))",
                    "rpad/3 if(_1 < 0 OR length(_2) = 0, NULL, rpad(_0, _1, _2))",
                    "to_bytes/2 ksql_to_bytes(_0, _1)",
                    "from_bytes/2 ksql_from_bytes(_0, _1)",
                    "encode/3 if(lower(_2) = 'hex', lower(" + ENCODED + "), " + ENCODED + ")",
                    "int_from_bytes/1 ksql_int_from_bytes(_0, 'BIG_ENDIAN')",
                    "int_from_bytes/2 ksql_int_from_bytes(_0, _1)",
                    "bigint_from_bytes/1 ksql_bigint_from_bytes(_0, 'BIG_ENDIAN')",
                    "bigint_from_bytes/2 ksql_bigint_from_bytes(_0, _1)",
                    "double_from_bytes/1 ksql_double_from_bytes(_0, 'BIG_ENDIAN')",
                    "double_from_bytes/2 ksql_double_from_bytes(_0, _1)",
                    "split_to_map/3 ksql_split_to_map(_0, _1, _2)",
                    "chr/1 ksql_chr(_0)",
                    "mask/5 mask(_0, _1, _2, _3, _4)",
                    "ifnull/1 _0",
                    "arraycontains/2 array_contains(_0, _1)",
                    "trunc/1 ksql_trunc(_0)",
                    "trunc/2 ksql_trunc(_0, _1)",
                    "transform/3 map_from_arrays(map_keys(transform_keys(_0, _1)), map_values(transform_values(_0, _2)))",
                    "cube_explode/1 explode(ksql_cube(_0))",
                    "format_time/2 ksql_format(ksql_time_of(_0), _1)",
                    "parse_time/2 ksql_time(ksql_parse(_0, _1))",
                    "correlation/2 corr(_0, _1)",
                    "stddev_sample/1 stddev_samp(_0)",
                    "floor/1 ksql_floor(_0)",
                    "ceil/1 ksql_ceil(_0)",
                    "ceiling/1 ksql_ceil(_0)",
                    "round/1 ksql_round(_0)",
                    "round/2 ksql_round(_0, _1)",
                    "array_length/1 array_size(_0)",
                    "size/1 if(_0 IS NULL, NULL, size(_0))",
                    "cardinality/1 if(_0 IS NULL, NULL, size(_0))",
                    "array_join/1 array_join(_0, ',')",
                    "array_concat/2 coalesce(concat(_0, _1), _0, _1)",
                    "array_sort/2 if(upper(_1) LIKE 'DESC%', sort_array(_0, false), array_sort(_0))",
                    "slice/3 slice(_0, _1, _2 - _1 + 1)",
                    "map_union/2 ksql_map_union(_0, _1)",
                    "entries/2 ksql_entries(_0, _1)",
                    "generate_series/2 ksql_series(_0, _1, if(_1 < _0, -1, 1))",
                    "generate_series/3 ksql_series(_0, _1, _2)",
                    "filter/2 ksql_filter(_0, _1)",
                    "as_map/2 map_from_arrays(_0, _1)",
                    "from_unixtime/1 timestamp_millis(_0)",
                    "unix_timestamp/1 unix_millis(_0)",
                    "from_days/1 date_from_unix_date(_0)",
                    "format_date/2 ksql_format(_0, _1)",
                    "datetostring/2 ksql_format(date_from_unix_date(_0), _1)",
                    "format_timestamp/2 ksql_format(_0, _1)",
                    "format_timestamp/3 ksql_format(_0, _1, _2)",
                    "timestamptostring/2 ksql_format(timestamp_millis(_0), _1)",
                    "timestamptostring/3 ksql_format(timestamp_millis(_0), _1, _2)",
                    "parse_date/2 cast(ksql_parse(_0, _1) AS DATE)",
                    "stringtodate/2 unix_date(cast(ksql_parse(_0, _1) AS DATE))",
                    "parse_timestamp/2 ksql_parse(_0, _1)",
                    "parse_timestamp/3 ksql_parse(_0, _1, _2)",
                    "stringtotimestamp/2 unix_millis(ksql_parse(_0, _1))",
                    "stringtotimestamp/3 unix_millis(ksql_parse(_0, _1, _2))",
                    "convert_tz/3 from_utc_timestamp(to_utc_timestamp(_0, _1), _2)",
                    "url_extract_host/1 parse_url(_0, 'HOST')",
                    "url_extract_path/1 ksql_url_extract_path(_0)",
                    "url_extract_protocol/1 parse_url(_0, 'PROTOCOL')",
                    "url_extract_query/1 ksql_url_extract_query(_0)",
                    "url_extract_fragment/1 ksql_url_extract_fragment(_0)",
                    "url_extract_parameter/2 ksql_url_extract_parameter(_0, _1)",
                    "url_extract_port/1 ksql_url_extract_port(_0)",
                    "url_encode_param/1 url_encode(_0)",
                    "url_decode_param/1 url_decode(_0)",
                    "geo_distance/4 if(_0 + _1 + _2 + _3 IS NULL, NULL, 6371 * " + ARC + ")",
                    "geo_distance/5 if(_0 + _1 + _2 + _3 IS NULL, NULL, if(upper(_4) LIKE 'M%', 3959, 6371) * " + ARC
                            + ")")
            .map(line -> line.split(" ", 2))
            .collect(Collectors.toMap(line -> line[0], line -> line[1]));

    private Meanings() {}

    /** Null where Spark's function of that name will do, or there is none. */
    static @Nullable String of(String name, int arguments) {
        String all = IntStream.range(0, arguments).mapToObj(i -> "_" + i).collect(joining(", "));
        return switch (name) {
            case "concat" -> "ksql_concat(" + all + ")";
            case "json_concat" -> arguments == 0 ? null : "ksql_json_concat(" + all + ")";
            case "field" ->
                arguments < 2
                        ? null
                        : "cast(coalesce(array_position(array(" + all.substring("_0, ".length()) + "), _0), 0) AS INT)";
            case "mask_left", "mask_right", "mask_keep_left", "mask_keep_right" ->
                arguments == 2 || arguments == 6
                        ? masked(name, arguments == 2 ? "'X', 'x', 'n', '-'" : "_2, _3, _4, _5")
                        : null;
            default -> BY_CALL.get(name + "/" + arguments);
        };
    }

    private static String masked(String name, String marks) {
        String cut = name.endsWith("left") ? "_1" : "greatest(length(_0) - _1, 0)";
        String head = "left(_0, " + cut + ")";
        String tail = "right(_0, length(_0) - " + cut + ")";
        return "if(_1 IS NULL OR _1 < 0, NULL, "
                + (name.equals("mask_left") || name.equals("mask_keep_right")
                        ? "concat(mask(" + head + ", " + marks + "), " + tail + "))"
                        : "concat(" + head + ", mask(" + tail + ", " + marks + ")))");
    }
}
