import pytest
from sentence_tables import commands, normal, reading_of


@pytest.mark.parametrize(("sentence", "intended"), commands(), ids=lambda text: text[:60])
def test_a_command_reads_as_intended(sentence, intended):
    assert normal(reading_of(sentence)) == normal(intended)
