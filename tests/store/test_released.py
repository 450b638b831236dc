"""Every released store opens whole."""

import json
import lzma

import pytest

from sqlassay.names import product_id
from sqlassay.v1 import products_pb2, runs_pb2
from tests.live.databases import change
from tests.store.make_released import ANSWERS, FOLDER, everything, make_shop
from tests.workbench import csv_file


def only_as_in(old, new):
    """The new data, less the fields that later releases added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: only_as_in(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(only_as_in, old, new))
    return new


@pytest.mark.parametrize("version", [path.stem for path in sorted(FOLDER.glob("*.json"))])
def test_it_opens_whole_and_its_labels_and_hashes_still_hold(
    own_client, tmp_path, monkeypatch, version
):
    home = own_client.backend.home
    home.prepare()
    home.store.write_bytes(lzma.decompress((FOLDER / f"{version}.db.xz").read_bytes()))
    told = json.loads((FOLDER / f"{version}.json").read_text())
    assert only_as_in(told, everything(own_client)) == told

    monkeypatch.setenv("SHOP_URL", "")
    make_shop(tmp_path)
    (product,) = own_client.list_products()
    without_judge = products_pb2.UpdateProductRequest(
        product=product, update_mask={"paths": ["judge"]}
    )
    without_judge.product.ClearField("judge")
    own_client.products.UpdateProduct(without_judge)
    answers = csv_file([{"id": id, "sql": sql} for id, sql in ANSWERS.items()])
    request = runs_pb2.CreateRunRequest(parent=product.name, answers=answers)
    run = own_client.wait(own_client.runs.CreateRun(request))
    results = {result.case_id: result for result in own_client.list_results(run)}
    assert results["who"].label.carried_from == "run #1"
    assert (
        run.data_product_hash
        == list(own_client.list_runs(product_id(product.name)))[-1].data_product_hash
    )


def test_a_released_run_is_compared_with_care_and_can_be_regraded(
    own_client, tmp_path, monkeypatch
):
    home = own_client.backend.home
    home.prepare()
    home.store.write_bytes(lzma.decompress((FOLDER / "0.1.0.db.xz").read_bytes()))
    monkeypatch.setenv("SHOP_URL", "")
    make_shop(tmp_path)
    old = own_client.get_run(1)
    request = products_pb2.UpdateProductRequest(
        product={"name": old.product}, update_mask={"paths": ["judge"]}
    )
    own_client.products.UpdateProduct(request)
    new = own_client.wait(own_client.runs.RegradeRun(runs_pb2.RegradeRunRequest(name=old.name)))
    assert (old.before_rulings, new.before_rulings) == (True, False)
    for pair in ((old.number, new.number), (new.number, old.number)):
        notes = " ".join(own_client.compare_runs(*pair).notes)
        assert f"run #{new.number} is its regrade" in notes
        assert "runs regrade" not in notes
    assert f"`sqlassay runs pin {new.number}`" in " ".join(new.warnings)
    other = own_client.wait(own_client.runs.RegradeRun(runs_pb2.RegradeRunRequest(name=new.name)))
    notes = " ".join(own_client.compare_runs(old.number, other.number).notes)
    assert "`sqlassay runs regrade 1`" in notes


def test_a_released_label_is_held_to_the_result_that_it_was_given_on(
    own_client, tmp_path, monkeypatch
):
    home = own_client.backend.home
    home.prepare()
    home.store.write_bytes(lzma.decompress((FOLDER / "0.1.0.db.xz").read_bytes()))
    monkeypatch.setenv("SHOP_URL", "")
    make_shop(tmp_path)
    renumbered = "CREATE TABLE orders AS SELECT id, length(customer) AS customer FROM old"
    change(f"sqlite:///{tmp_path / 'shop.db'}", f"ALTER TABLE orders RENAME TO old; {renumbered}")
    (product,) = own_client.list_products()
    request = products_pb2.UpdateProductRequest(
        product={"name": product.name}, update_mask={"paths": ["judge"]}
    )
    own_client.products.UpdateProduct(request)
    answers = csv_file([{"id": "who", "sql": ANSWERS["who"]}])
    run = own_client.runs.CreateRun(
        runs_pb2.CreateRunRequest(parent=product.name, answers=answers, case_ids=["who"])
    )
    (result,) = own_client.list_results(own_client.wait(run))
    assert "from text to number" in result.ended_label.ended_because
