package dev.turnout.keywords;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells where an event is, or who hosts it, from what it is about. */
final class Places {
    private static final Set<String> LEADING = Set.of("at", "in", "near", "by", "from", "of", "around");
    private static final Set<String> VENUES = Set.of(
            "park",
            "road",
            "street",
            "avenue",
            "bar",
            "pub",
            "cafe",
            "café",
            "restaurant",
            "hotel",
            "room",
            "hall",
            "centre",
            "center",
            "lake",
            "bay",
            "beach",
            "river",
            "creek",
            "canyon",
            "peninsula",
            "island",
            "valley",
            "county",
            "city",
            "tower",
            "station",
            "temple",
            "church",
            "cinema",
            "library",
            "university",
            "downtown",
            "boutique",
            "st",
            "saint",
            "mt",
            "mount");

    /** The countries and the cities that the JDK knows by name. */
    private static final Set<String> NAMES = Stream.concat(
                    Stream.of(Locale.getISOCountries())
                            .map(code -> new Locale("", code).getDisplayCountry(Locale.ENGLISH)),
                    ZoneId.getAvailableZoneIds().stream()
                            .flatMap(zone -> Stream.of(zone.replace('_', ' ').split("/", -1))))
            .map(name -> name.toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());

    private Places() {}

    static boolean isLedInto(List<Token> tokens, int start) {
        int before = start > 1 && tokens.get(start - 1).word().equals("the") ? start - 2 : start - 1;
        return before >= 0 && LEADING.contains(tokens.get(before).word());
    }

    static boolean isPlace(Candidate candidate) {
        return NAMES.contains(candidate.keyword)
                || (candidate.lowerCase == 0
                        && (candidate.placed * 3 >= candidate.occurrences
                                || candidate.words.stream()
                                        .anyMatch(word -> VENUES.contains(word) || NAMES.contains(word))));
    }
}
