"""A result is reused only for the very same arguments."""

from ledger.core.identity_cache import cached_by_identity


def test_a_result_is_reused_for_the_same_object_but_not_for_an_equal_one():
    keys_of = cached_by_identity(size=4)(list)
    sheet = {"hp": 6}
    assert keys_of(sheet) is keys_of(sheet)
    assert keys_of(sheet) is not keys_of({"hp": 6})


def test_a_new_object_never_gets_the_result_of_one_that_is_gone():
    hp_of = cached_by_identity(size=4)(lambda sheet: sheet["hp"])
    assert [hp_of({"hp": hp}) for hp in range(50)] == list(range(50))


def test_a_full_cache_forgets_its_results():
    keys_of = cached_by_identity(size=2)(list)
    sheet = {"hp": 6}
    first = keys_of(sheet)
    keys_of({})
    keys_of({})
    assert keys_of(sheet) is not first
