"""Every example fits the JSON Schema, which knows every key and refuses what is malformed."""

import json
import unittest
from pathlib import Path

from jsonschema import Draft202012Validator

RESOURCES = Path(__file__).parents[2] / "resources"
EVERY_KEY = Path(__file__).with_name("every-key.devs.json")
SCHEMA = json.loads((RESOURCES / "schema/model.schema.json").read_text(encoding="utf-8"))


def complaints(text: str) -> list[str]:
    return [error.message for error in Draft202012Validator(SCHEMA).iter_errors(json.loads(text))]


class SchemaTest(unittest.TestCase):
    def test_is_a_schema(self) -> None:
        Draft202012Validator.check_schema(SCHEMA)

    def test_accepts_the_examples(self) -> None:
        examples = sorted(RESOURCES.glob("examples/*.devs.json"))
        self.assertTrue(examples)
        for file in [*examples, EVERY_KEY]:
            with self.subTest(file.name):
                self.assertEqual(complaints(file.read_text(encoding="utf-8")), [])

    def test_refuses_what_is_malformed(self) -> None:
        text = EVERY_KEY.read_text(encoding="utf-8")
        for right, wrong in [
            ('"version": 2', '"version": 3'),
            ('"name": "door"', '"name": "front/door"'),
            ('"from": "door.tick"', '"from": "door.tick.tock"'),
            ('"flipped"', '"fliped"'),
            ('"resolution": 1e-6', '"resolution": 0.5'),
            ('"keep_timer"', '"keeps_timer"'),
            ('"period": 1.0', '"period": [null]'),
        ]:
            with self.subTest(wrong):
                self.assertNotEqual(complaints(text.replace(right, wrong)), [])


if __name__ == "__main__":
    unittest.main()
