package dev.turnout.keywords;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.turnout.core.settings.KeywordSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltInKeywordsTest {
    private final Extractor extractor = new BuiltInKeywords(
            Settings.of(SettingsLoader.load(List.of(), Map.of())).keywords().get());

    @Test
    void technicalNamesStayWhole() {
        assertThat(extractor.keywords(
                        "Languages", "Talks on C++, C#, .NET, Node.js and R. Then scikit-learn for Machine Learning."))
                .contains("c++", "c#", ".net", "node.js", "r", "scikit-learn", "machine learning")
                .doesNotContain("c", "node", "machine", "learning");
    }

    @Test
    void markupContactsAndBoilerplateLeaveNothing() {
        List<Verdict> verdicts = extractor.explain("Sourdough 🥖", """
                <p>Join us on Monday 3 March at 7pm!</p><p>**Sourdough** &amp; [kombucha](https://ferment.example/x)</p>
                <p>The Zoom link: https://zoom.example/j/1, bob@ferment.example, +1 (555) 010-2030, 12 Baker Street</p>""");
        assertThat(verdicts)
                .filteredOn(verdict -> verdict.score() != null)
                .extracting(Verdict::phrase)
                .containsExactly("sourdough", "kombucha");
    }

    @Test
    void variantsMergeAndFragmentsGo() {
        assertThat(extractor.keywords("Telescopes", "A TELESCOPE, and more telescopes. Kubernetes too."))
                .containsExactlyInAnyOrder("telescope", "kubernetes");
        assertThat(extractor.keywords("Board game", "A board, a game, and Board Games."))
                .containsExactly("board games");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            en | We will talk about the history of the guitar and how it is made          | the of
            es | Vamos a hablar de la historia de la guitarra y de cómo se hace           | de la
            pt | Vamos falar da história da guitarra e de como ela é feita, não é         | da de
            fr | Nous allons parler de la guitare et de son histoire avec vous            | de nous
            de | Wir sprechen über die Geschichte der Gitarre und wie sie gebaut wird     | die der
            it | Parliamo della storia della chitarra e di come viene costruita per noi   | della di
            nl | We praten over de geschiedenis van de gitaar en hoe het wordt gemaakt    | de van
            ro | Vom vorbi despre istoria chitarei și despre cum este făcută aceasta      | despre și
            pl | Porozmawiamy o historii gitary oraz o tym, jak się ją buduje i dlaczego  | oraz się
            """)
    void eachLanguageLosesItsOwnFunctionWords(String language, String text, String functionWords) {
        Extraction found = extractor.extract("", text);
        assertThat(found.language()).isEqualTo(language);
        assertThat(found.keywords().stream().flatMap(keyword -> Stream.of(keyword.split(" "))))
                .isNotEmpty()
                .doesNotContain(functionWords.split(" "));
    }

    @Test
    void textWithoutSpacesIsCutIntoWords() {
        Extraction japanese = extractor.extract("東京でPythonと写真を勉強しましょう", "写真の初心者の方も大歓迎です。");
        assertThat(japanese.language()).isEqualTo("ja");
        assertThat(japanese.keywords()).contains("python", "写真").doesNotContain("東京");
        Extraction chinese = extractor.extract("我们一起去爬山", "欢迎大家参加");
        assertThat(chinese.language()).isEqualTo("zh");
        assertThat(chinese.keywords()).containsExactly("爬山");
        assertThat(extractor.extract("", "")).isEqualTo(new Extraction("und", List.of()));
    }

    @Test
    void anUnderscoreDoesNotSplitAName() {
        assertThat(extractor.keywords("Taming node_modules", "Why node_modules grows."))
                .contains("node_modules")
                .doesNotContain("node", "module");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pottery with Zelda Okonkwo    | Zelda Okonkwo shows you pottery at the Copper Kettle!   | pottery
            Archery at Thornbury Hall     | Join us for archery. Your host is Priya Raghunathan.    | archery
            Origami @ The Velvet Badger   | Come and fold origami, led by Tom Fairweather!          | origami
            """)
    void peopleAndVenuesAreLeftOut(String name, String description, String subject) {
        assertThat(extractor.keywords(name, description)).containsExactly(subject);
    }

    @Test
    void aClauseIsNoKeyword() {
        assertThat(extractor.keywords(
                        "Senderismo", "Cada participante debe ser consciente de los riesgos del senderismo."))
                .contains("senderismo")
                .noneMatch(keyword -> keyword.contains(" "));
    }

    @Test
    void theExplanationAgreesWithTheResultAndGivesReasons() {
        String description = "Zelda Okonkwo shows you pottery at Thornbury Hall! Tickets at the door.";
        List<Verdict> verdicts = extractor.explain("Pottery", description);
        assertThat(verdicts.stream().filter(Verdict::chosen).map(Verdict::phrase))
                .containsExactly("pottery");
        assertThat(verdicts)
                .extracting(Verdict::phrase, Verdict::why)
                .contains(
                        tuple("zelda okonkwo", "a person"),
                        tuple("thornbury hall", "a place"),
                        tuple("ticket", "on the boilerplate list"));
    }

    @Test
    void theUsersListsApply() {
        KeywordSettings settings = new KeywordSettings(
                10, List.of("guitar"), List.of("state of the art"), Map.of("uke", "ukulele"), "", "");
        assertThat(new BuiltInKeywords(settings).keywords("Guitars", "The state of the art of the uke"))
                .containsExactlyInAnyOrder("state of the art", "ukulele");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    Sunday Hike                  | hiking
    Two Hikes                    | hiking
    Morning Swim                 | swimming
    Second Sunday Walk           | walking
    Intro to JS                  | javascript
    Clojure Dojo                 | clojure
    Annual Denver Triathlon Expo | triathlon
    """)
    void aTitleGivesItsSubjectInOneSpelling(String title, String subject) {
        assertThat(new BuiltInKeywords(new KeywordSettings(10, List.of(), List.of(), Map.of(), "", ""))
                        .keywords(title, ""))
                .contains(subject);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    Taller de fotografía nocturna | Hola a todos, nos vemos en la puerta con muchas ganas. Aprenderemos fotografía nocturna. Un saludo. | fotografía nocturna
    Noite de culinária italiana   | Olá pessoal, vamos ter uma noite de culinária italiana. Não esqueçam o endereço e o horário.        | culinária italiana
    Corso di musica classica      | Ciao a tutti, ci vediamo in piazza per parlare di musica classica. La quota è di dieci euro.          | musica classica
    Avond over klassieke muziek   | Hallo allemaal, we luisteren met een groep naar klassieke muziek. De locatie is bij het station.      | klassieke muziek
    Curs de cuina vegetariana     | Hola a tothom, aquesta setmana farem un curs de cuina vegetariana amb els amics. El preu és per persona. | cuina vegetariana
    """)
    void otherLanguagesGetPhrasesAndLoseTheirSmallTalk(String title, String description, String subject) {
        assertThat(extractor.keywords(title, description)).hasSize(1).first().matches(subject::contains);
        assertThat(extractor.explain(title, description))
                .anyMatch(verdict -> verdict.phrase().equals(subject) && verdict.score() != null);
    }
}
