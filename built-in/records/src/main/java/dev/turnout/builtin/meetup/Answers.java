package dev.turnout.builtin.meetup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.api.Arrival;
import dev.turnout.api.Codec;
import dev.turnout.builtin.Version;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * The current RSVP of each of an event's members, and their totals. They stay packed, in the order of the members' ids,
 * so one more answer decodes one of them at most, and copies the bytes of the rest.
 */
final class Answers {
    static final long DAY = Duration.ofDays(1).toMillis();

    private static final String YES = "yes";
    private static final byte[] NONE = {};

    /** What the numbers of one packed answer can take. */
    private static final int MOST_NUMBER_BYTES = 100;

    /** Each is the length of a member's id, that of the rest, the id, and the rest. */
    private byte[] packed = NONE;

    /** The answers that are not in {@link #packed} or in the totals yet. */
    private final Map<String, Answer> loose = new HashMap<>(2);

    private final Map<Long, Day> days = new TreeMap<>();
    private long guests;

    /** One member's RSVP. */
    record Answer(Version version, String response, int guests) {
        boolean isCredible() {
            return version.vouchesFor(version.time());
        }
    }

    /** The members who said yes on one day, and how many of those answers may move the clock. */
    record Day(long members, long credible) {}

    void add(String member, Answer answer) {
        loose.merge(member, answer, (mine, theirs) -> theirs.version.isAfter(mine.version) ? theirs : mine);
    }

    /** Leaves the other as it is. */
    void absorb(Answers other) {
        byte[] fewer = other.packed;
        if (other.packed.length > packed.length) {
            fewer = packed;
            packed = other.packed;
            days.clear();
            days.putAll(other.days);
            guests = other.guests;
        }
        unpack(fewer, this::add);
        other.loose.forEach(this::add);
    }

    Map<Long, Day> days() {
        pack();
        return days;
    }

    long guests() {
        pack();
        return guests;
    }

    void forEach(BiConsumer<String, Answer> out) {
        pack();
        unpack(packed, out);
    }

    private static void unpack(byte[] packed, BiConsumer<String, Answer> out) {
        for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
            int id = (int) whole(in);
            int rest = (int) whole(in);
            out.accept(text(in, id), answer(in, rest));
        }
    }

    private void pack() {
        if (loose.isEmpty()) {
            return;
        }
        List<Map.Entry<byte[], Answer>> sorted = new ArrayList<>(loose.size());
        int most = packed.length;
        for (Map.Entry<String, Answer> each : loose.entrySet()) {
            byte[] member = each.getKey().getBytes(UTF_8);
            sorted.add(Map.entry(member, each.getValue()));
            most += member.length + 3 * each.getValue().response.length() + MOST_NUMBER_BYTES;
        }
        sorted.sort(Map.Entry.comparingByKey(Arrays::compare));
        ByteBuffer in = ByteBuffer.wrap(packed);
        ByteBuffer out = ByteBuffer.allocate(most);
        sorted.forEach(each -> insert(each.getKey(), each.getValue(), in, out));
        packed = new byte[out.position() + in.remaining()];
        ByteBuffer.wrap(packed).put(out.flip()).put(in);
        loose.clear();
    }

    /** Copies the answers of the members before this one, and then writes whichever of theirs counts. */
    private void insert(byte[] member, Answer answer, ByteBuffer in, ByteBuffer out) {
        int from = in.position();
        int to = from;
        Answer known = null;
        while (in.hasRemaining()) {
            int id = (int) whole(in);
            int rest = (int) whole(in);
            int order = Arrays.compare(packed, in.position(), in.position() + id, member, 0, member.length);
            if (order >= 0) {
                known = order == 0 ? answer(in.position(in.position() + id), rest) : null;
                in.position(order == 0 ? in.position() : to);
                break;
            }
            to = in.position(in.position() + id + rest).position();
        }
        out.put(packed, from, to - from);
        Answer current = known == null || answer.version.isAfter(known.version) ? answer : known;
        if (known != null) {
            count(known, -1);
        }
        count(current, 1);
        put(out, member, current);
    }

    private void count(Answer answer, int sign) {
        if (answer.response.equals(YES)) {
            guests += (long) sign * answer.guests;
            days.merge(
                    answer.version.time() / DAY,
                    new Day(sign, answer.isCredible() ? sign : 0),
                    (day, more) ->
                            day.members + sign == 0 ? null : new Day(day.members + sign, day.credible + more.credible));
        }
    }

    private static void put(ByteBuffer out, byte[] member, Answer answer) {
        byte[] response = answer.response.getBytes(UTF_8);
        ByteBuffer rest = ByteBuffer.allocate(response.length + MOST_NUMBER_BYTES);
        Arrival arrival = answer.version.arrival();
        put(rest, answer.version.time());
        put(rest, arrival.timestamp());
        put(rest, arrival.partition());
        put(rest, arrival.offset());
        put(rest, answer.guests);
        rest.put(response).flip();
        put(out, member.length);
        put(out, rest.remaining());
        out.put(member).put(rest);
    }

    private static Answer answer(ByteBuffer in, int length) {
        int end = in.position() + length;
        Version version = new Version(whole(in), new Arrival(whole(in), (int) whole(in), whole(in)));
        int guests = (int) whole(in);
        return new Answer(version, text(in, end - in.position()), guests);
    }

    private static String text(ByteBuffer in, int length) {
        byte[] text = new byte[length];
        in.get(text);
        return new String(text, UTF_8);
    }

    /** Seven bits to a byte, the lowest first. */
    private static void put(ByteBuffer out, long number) {
        long left = number;
        for (; left >>> 7 != 0; left >>>= 7) {
            out.put((byte) (left | 0x80));
        }
        out.put((byte) left);
    }

    private static long whole(ByteBuffer in) {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            number |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }

    void write(Codec.Out out) {
        pack();
        out.whole(guests);
        out.whole(days.size());
        days.forEach((number, day) -> {
            out.whole(number);
            out.whole(day.members);
            out.whole(day.credible);
        });
        out.bytes(packed);
    }

    /** Into one that is empty. */
    void read(Codec.In in) {
        guests = in.whole();
        for (long left = in.whole(); left > 0; left--) {
            days.put(in.whole(), new Day(in.whole(), in.whole()));
        }
        packed = in.bytes();
    }
}
