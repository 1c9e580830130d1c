"""What a transcription model writes for silence."""

import pytest

from deskwren.llm.transcription import speech_in


@pytest.mark.parametrize(
    "transcript",
    [
        "Subtitles by the Amara.org community",
        "Thanks for watching! Thanks for watching! Please subscribe.",
        "you",
        "[BLANK_AUDIO]",
        "♪♪ (soft music) ...",
        "Untertitelung des ZDF, 2020",
        "Untertitel im Auftrag des ZDF für funk, 2017",
        "Untertitel der Amara.org-Community",
        "Untertitel von Jana Roth",
        "Sous-titrage ST' 501",
        "Sous-titres réalisés para la communauté d'Amara.org",
        "¡Gracias por ver el vídeo!",
        "Legendas pela comunidade Amara.org",
        "Субтитры сделал DimaTorzok",
        "Редактор субтитров А. Семкин Корректор А.Егорова",
        "Продолжение следует...",
        "Altyazı M.K.",
        *("Transcribed by https://otter.ai", "Copyright WDR 2021", "Danske tekster af Nicolai Winther"),
        *("Sottotitoli e revisione a cura di QTSS", "Napisy stworzone przez społeczność Amara.org"),
        "Ondertitels ingediend door de Amara.org gemeenschap",
        "字幕由Amara.org社区提供",
        "ご視聴ありがとうございました。",
        "시청해주셔서 감사합니다.",
        "ترجمة نانسي قنقر",
    ],
)
def test_a_stock_phrase_is_no_speech(transcript):
    assert speech_in(transcript) == ""


@pytest.mark.parametrize(
    "transcript",
    [
        *("Thank you.", "Thanks!", "Vielen Dank.", "Спасибо.", "谢谢", "ありがとうございました", "Bye."),
        *("48213", "(48213)", "Amara", "No."),
        "Thanks for watching my parcel, when does it come?",
        "Thanks for watching. My order is 48213.",
        "Subtitles by default are off on this DVD.",
        "Untertitel von Disc 2 fehlen.",
        "Subtitles from Amara.org do not load",
        "Please subscribe me to the newsletter.",
        "Who should pay? You.",
        "Text me when it ships, I am Alexandr.",
        "Subscribe me, the name is Oleksandr",
        *("Text me at otter.ai", "Text Jo at otter.ai.", "Text jo@otter.ai", "Subscribe to otter.ai"),
        *("My lamp hums. Text me at otter.ai", "Subtitles are missing on ZDF.", "Transcribed by otter.ai?"),
        "Untertitel fehlen mir beim ZDF",
    ],
)
def test_a_customers_words_survive(transcript):
    assert speech_in(transcript) == transcript


def test_a_credit_for_the_silence_after_speech_is_dropped():
    assert speech_in("My lamp hums. Subtitles by the Amara.org community") == "My lamp hums."
