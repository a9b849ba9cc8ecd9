import shutil

import pytest
import yaml
from conftest import ROOT

from vidanswer.config import load_profile
from vidanswer.errors import InputError
from vidanswer.gated_qa.embedding import StoreSettings
from vidanswer.gated_qa.look import WorkedExample
from vidanswer.gated_qa.settings import Experiment, GatedSettings
from vidanswer.healthvidqa import settings as paper_a
from vidanswer.localize.pairs import AnswerabilitySettings
from vidanswer.localize.readers import settings as readers
from vidanswer.localize.settings import LocalizerSettings, TuningSettings
from vidanswer.sample.rendered import RenderingSettings
from vidanswer.schema import Variants
from vidanswer.sources.clip_sets import ClipSetSettings
from vidanswer.sources.described import DescribedSettings
from vidanswer.sources.gather import DataSettings, Folders
from vidanswer.study.runs import Run
from vidanswer.study.workspace import Workspace

SECTIONS = {
    "data": DataSettings,
    "localizer": LocalizerSettings,
    "tuning": TuningSettings,
    "answerability": AnswerabilitySettings,
    "folders": Folders,
    "gated_qa": GatedSettings,
    "selection": paper_a.SelectionSettings,
    "splitting": paper_a.SplittingSettings,
    "prompt": paper_a.PromptSettings,
    "bert_score": paper_a.BertScoreSettings,
    "generation": paper_a.GenerationSettings,
    "review": paper_a.ReviewSettings,
    "reader": readers.ReaderSettings,
    "reranking": readers.RerankingSettings,
    "described": DescribedSettings,
    "rendered": RenderingSettings,
    "timelines": readers.TimelineSettings,
}
# These hold any number of named sections.
GROUPS = {
    "localizers": Variants,
    "clip_sets": ClipSetSettings,
    "word_vectors": StoreSettings,
    "experiments": Experiment,
    "worked_examples": WorkedExample,
    "crf": paper_a.CrfSettings,
    "generators": paper_a.GeneratorSettings,
    "readers": readers.ReaderGroup,
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "params", tmp_path / "params")
    (tmp_path / "params.yaml").write_text("profile: study\nfolders: {captions: none}")
    (tmp_path / "dvc.yaml").touch()
    monkeypatch.chdir(tmp_path / "params")
    return tmp_path


@pytest.mark.parametrize("name", ["sample", "study", "paper"])
def test_every_profile_has_every_section_and_pins_its_encoder(name):
    profile = load_profile(ROOT, name)
    assert profile.values.keys() == SECTIONS.keys() | GROUPS.keys()
    sections = {key: profile.section(key, kind) for key, kind in SECTIONS.items()}
    for group, kind in GROUPS.items():
        assert [profile.section(f"{group}.{key}", kind) for key in profile.values[group]]
    assert len(sections["localizer"].model.encoder.revision) == 40


@pytest.mark.parametrize("name", ["sample", "study", "paper"])
def test_each_experiments_stage_watches_the_vectors_that_it_reads(name):
    profile = load_profile(ROOT, name)
    watched = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]["experiment"]["foreach"]
    experiments = {key: profile.section(f"experiments.{key}", Experiment) for key in watched}
    assert {key: experiment.vectors for key, experiment in experiments.items()} == watched
    base = profile.section("gated_qa", GatedSettings)
    for experiment in experiments.values():
        assert set(experiment.clip_sets) <= set(
            profile.values["word_vectors"][experiment.vectors]["clip_sets"]
        )
        variants = [
            base.varied(changes).model_dump_json() for changes in experiment.variants.values()
        ]
        assert len(set(variants)) == len(variants)
    with pytest.raises(InputError, match=r"the variant .*widht: Extra"):
        base.varied({"widht": 8})


@pytest.mark.parametrize("name", ["sample", "study", "paper"])
def test_each_readers_variant_is_valid_and_its_question_model_is_trained(name):
    profile = load_profile(ROOT, name)
    generators = profile.values["generators"]
    trained = {f"{group}/{model}" for group in generators for model in generators[group]["models"]}
    assert set(profile.values["reranking"]["question_models"]) <= trained
    for key in profile.values["readers"]:
        group = profile.section(f"readers.{key}", readers.ReaderGroup)
        base = profile.section("reader", readers.ReaderSettings).varied(group.shared)
        variants = [base.varied(changes) for changes in group.variants.values()]
        assert len(set(variants)) == len(variants)
        assert {variant.cycle.question_model for variant in variants} <= trained
    with pytest.raises(InputError, match=r"the variant .*model.fuson: Extra"):
        base.varied({"model": {"fuson": "late"}})


@pytest.mark.parametrize("name", ["sample", "study", "paper"])
def test_each_localizers_variant_is_valid_and_ensembles_name_trained_ones(name):
    profile, trained = load_profile(ROOT, name), {"localizer"}
    for key in profile.values["localizers"]:
        group = profile.section(f"localizers.{key}", Variants)
        base = profile.section("localizer", LocalizerSettings).varied(group.shared)
        assert len({repr(base.varied(x)) for x in group.variants.values()}) == len(group.variants)
        trained |= {f"{key}/{variant}" for variant in group.variants}
    assert all(set(names) <= trained for names in profile.values["tuning"]["ensembles"])


def test_overrides_arrive_typed():
    profile = load_profile(ROOT, "study", "{localizer.training.learning_rate: 1e-5}")
    assert profile.section("localizer", LocalizerSettings).training.learning_rate == 0.00001


@pytest.mark.parametrize(
    ("name", "overrides", "message"),
    [
        ("study", {"localizer.training.epoch": 2}, "no parameter.*it has: seed, epochs"),
        ("study", {"localizer.training.epochs": 0}, "localizer.training.epochs: .*greater than 0"),
        ("study", {"localizer.model.encoder": {"name": "x", "revision": "y", "z": 1}}, "z: Extra"),
        ("study", "epochs=2", "overrides must look like"),
        ("studdy", None, "no profile 'studdy'"),
    ],
)
def test_mistakes_are_errors(name, overrides, message):
    with pytest.raises(InputError, match=message):
        load_profile(ROOT, name, overrides).section("localizer", LocalizerSettings)


def test_a_trial_never_writes_over_the_study_nor_reads_another_profiles_data(root):
    Workspace.open().write("data/tables").touch()
    trial = Workspace.open(overrides={"localizer.training.seed": 1})
    assert trial.write("outputs/x") == root / "build/scratch/study/outputs/x"
    assert trial.read("data/tables") == root / "data/tables"
    with pytest.raises(InputError, match="has not been made for the profile 'sample'"):
        Workspace.open("sample").read("data/tables")


def test_checkpoints_are_found_again_only_by_the_same_run(root):
    data = root / "data.txt"
    data.write_text("one")

    def folder(seed):
        return Run(Workspace.open(), "run", {"seed": seed}).checkpoints(data)

    first = folder(0)
    assert folder(0) == first != folder(1)
    data.write_text("two")
    assert folder(0) != first
