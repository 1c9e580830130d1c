"""Validates every query to Shopify against its schema, given as gzipped introspection JSON."""

import argparse
import gzip
import json
from pathlib import Path

from graphql import NoDeprecatedCustomRule, build_client_schema, parse, specified_rules, validate

from checks.common import expect
from deskwren.knowledge.stores.shopify import queries


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schema", type=Path, help="such as admin_2026-04.json.gz of Shopify-AI-Toolkit")
    introspection = json.loads(gzip.decompress(parser.parse_args().schema.read_bytes()))
    schema = build_client_schema(introspection["data"], assume_valid=True)

    def problems(query):
        return validate(schema, parse(query), [*specified_rules, NoDeprecatedCustomRule])

    expect(problems(queries.ORDER.replace("cancelledAt", "canceledAt")), "a misspelt field is noticed")
    for name, query in vars(queries).items():
        if not name.startswith("_"):
            found = problems(query)
            expect(not found, f"{name} is valid, and uses nothing deprecated", found)


if __name__ == "__main__":
    main()
