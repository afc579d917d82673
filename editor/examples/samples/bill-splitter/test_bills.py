import unittest

from bills import split


class SplitTest(unittest.TestCase):
    def test_an_even_bill_is_shared_equally(self) -> None:
        assert split(9000, ["A", "B", "C"]) == {"A": 3000, "B": 3000, "C": 3000}

    def test_one_person_pays_it_all(self) -> None:
        assert split(1999, ["A"]) == {"A": 1999}
