title: "ufo_spacy"
description: >
  Rebuilds the shipped pipeline from the NTCIR corpora, and runs the papers' systems.
  See docs/training.md and docs/papers.md.

vars:
  # A directory with ntcir17-tde, ntcir17-ttre, ntcir18-u4, table-retrieval and ufo2024, each a
  # directory or an archive.
  source: "assets/downloads"
  # Where `release` puts the pipeline. The default replaces the shipped one.
  model: "ufo_spacy/trained"
  # Where `search` puts its weights. The default replaces the shipped ones.
  ranker: "ufo_spacy/search/ranker.npz"
  gpu_id: -1
  jobs: 2
  # With 8, each fold of the links is one company, which takes about five minutes longer.
  link_folds: 4
  tde_gold: "corpus/tde/gold/UFO_TDE_v20230703-Gold.json"
  ttre_gold: "corpus/ttre/ufo_ttre_gs_20230530.json"
  # For the papers' systems: a model's name or directory.
  fa_checkpoint: "izumi-lab/electra-base-japanese-discriminator"
  fuy_checkpoint: "cl-tohoku/bert-base-japanese-whole-word-masking"
  small_checkpoint: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
  fuy_scope: "block"

env:
  # More options for a paper's config. As a var, they would lose their dashes on the command line.
  overrides: UFO_OVERRIDES

directories: ["corpus", "training", "metrics", "packages"]

assets:
  - dest: "assets/downloads/ntcir17-tde.zip"
    url: "https://codeload.github.com/ntcir17-ufo/UFO-FormalRun-TableDataExtraction/zip/0b7bcb13f393f9c727b1d0a237645f257bf58618"
    description: "Cell roles (TDE), by the NTCIR-17 UFO organisers"
  - dest: "assets/downloads/ntcir17-ttre.zip"
    url: "https://codeload.github.com/ntcir17-ufo/UFO-FormalRun-Text-to-Table-Relationship-Extraction/zip/699edadb2d901232908882091c0097c89cd141b0"
    description: "Links (TTRE), by the NTCIR-17 UFO organisers"
  - dest: "assets/downloads/ntcir18-u4.zip"
    url: "https://codeload.github.com/nlp-for-japanese-securities-reports/ntcir18-u4/zip/835c84e00d14a5361d108da5c48239d9f663cf78"
    description: "The reports that assets/model_links.jsonl labels, by the NTCIR-18 U4 organisers"
  - dest: "assets/downloads/table-retrieval.zip"
    url: "https://codeload.github.com/nlp-for-japanese-securities-reports/ntcir18-u4/zip/835c84e00d14a5361d108da5c48239d9f663cf78"
    description: "The Table Retrieval questions, from the same repository as ntcir18-u4"
  - dest: "assets/downloads/ufo2024.zip"
    url: "https://codeload.github.com/nlp-for-japanese-securities-reports/ufo-2024/zip/e419149f179256d69ea0293e1e807be33e59f08b"
    description: "Reports of 2023-24 and questions on them, by the UFO-2024 organisers"

workflows:
  all: [unpack, convert, train, cross-validate, evaluate, release, search, package]
  papers: [prepare-papers, fa-ttre, fa-tde, fuy-ttre]
  papers-short: [prepare-papers, fa-ttre, fa-tde-short, fuy-ttre-short]

commands:
  - name: unpack
    help: "Verify the corpora and copy them to corpus/"
    script:
      - &unpack-tde "python -m ufo_spacy unpack '${vars.source}' ntcir17-tde --out corpus/tde --sha256 9debd77e7a4b45b2ad5782e057d7f332d49382ba8788dfa8e9812f3fa8764b2f"
      - &unpack-ttre "python -m ufo_spacy unpack '${vars.source}' ntcir17-ttre --out corpus/ttre --sha256 c4667ce452903000f1427d91ea3c2524218822a15b46e27c91bcb7019625ee54"
      - "python -m ufo_spacy unpack '${vars.source}' ntcir18-u4 --out corpus/u4 --include 'table_qa/*/reports/*/*.html' --include 'table_qa/*/questions.json' --sha256 6b4d823c9e4222b5151703bf64757bef4ba4a55c874af4ee189abd4e572ae918"
      - "python -m ufo_spacy unpack '${vars.source}' table-retrieval --out corpus/u4 --include 'table_retrieval/*/questions.json' --sha256 87357e6283f5a2d4ce571bb99439fb3ae59598c3620f9e4b9d67172d3f4cbfca"
      - "python -m ufo_spacy unpack '${vars.source}' ufo2024 --out corpus/ufo2024 --include 'table_qa/*/reports/*/*.html' --include 'table_qa/*/questions.json' --include 'table_retrieval/*/questions.json' --sha256 0c327b25eeea6430e967fb772dda5333705aaad9d572b9a6f5a79f72f34c16b3"
    outputs: ["corpus/tde", "corpus/ttre", "corpus/u4", "corpus/ufo2024"]

  - name: convert
    help: "Convert the training pages to spaCy's format"
    script:
      - &convert-tde "python -m ufo_spacy convert corpus/tde/train --out corpus/tde-train.spacy"
      - &convert-ttre "python -m ufo_spacy convert corpus/ttre/training --out corpus/ttre-train.spacy"
      - "python -m ufo_spacy convert corpus/u4 --standoff assets/model_links.jsonl --out corpus/u4-links.spacy"
      - "python -m ufo_spacy convert corpus/ufo2024/table_qa/train --standoff assets/model_judgements.jsonl --out corpus/judgements.spacy"
    deps: ["corpus/tde", "corpus/ttre", "corpus/u4", "corpus/ufo2024", "assets/model_links.jsonl", "assets/model_judgements.jsonl"]
    outputs: ["corpus/tde-train.spacy", "corpus/ttre-train.spacy", "corpus/u4-links.spacy", "corpus/judgements.spacy"]

  - name: train
    help: "Train the role components, then the linker, and then the models that judge found phrases"
    script:
      - "python -m spacy train configs/roles.cfg --output training/roles --paths.train corpus/tde-train.spacy --paths.dev corpus/tde-train.spacy"
      - "python -m spacy train configs/links.cfg --output training/links --paths.train corpus/ttre-train.spacy --paths.dev corpus/ttre-train.spacy --paths.background corpus/u4-links.spacy --paths.roles training/roles/model-last"
      - "python -m spacy train configs/usefulness.cfg --output training/usefulness --paths.train corpus/judgements.spacy --paths.dev corpus/ttre-train.spacy --paths.marked corpus/ttre-train.spacy --paths.background corpus/u4-links.spacy --paths.base training/links/model-last"
    deps: ["configs/roles.cfg", "configs/links.cfg", "configs/usefulness.cfg", "corpus/tde-train.spacy", "corpus/ttre-train.spacy", "corpus/u4-links.spacy", "corpus/judgements.spacy"]
    outputs: ["training/roles/model-last", "training/usefulness/model-last"]
    no_skip: true

  - name: cross-validate
    help: "Score roles and links in folds by company"
    script:
      - "python -m ufo_spacy cross-validate tde configs/roles.cfg corpus/tde-train.spacy --folds 5 --jobs ${vars.jobs} --out metrics/tde-cv.json"
      - "python -m ufo_spacy cross-validate ttre configs/links.cfg corpus/ttre-train.spacy --folds ${vars.link_folds} --jobs ${vars.jobs} --out metrics/ttre-cv.json --paths.background corpus/u4-links.spacy --paths.roles training/roles/model-last"
    deps: ["configs/roles.cfg", "configs/links.cfg", "training/roles/model-last"]
    outputs: ["metrics/tde-cv.json", "metrics/ttre-cv.json"]
    no_skip: true

  - name: evaluate
    help: "Score the trained pipeline on the test splits"
    script:
      - "python -m ufo_spacy evaluate tde corpus/tde/test --gold ${vars.tde_gold} --model training/usefulness/model-last --out metrics/tde.json"
      - "python -m ufo_spacy evaluate ttre corpus/ttre/test --gold ${vars.ttre_gold} --model training/usefulness/model-last --out metrics/ttre.json"
      - "python -m ufo_spacy evaluate ttre corpus/ttre/test --gold ${vars.ttre_gold} --model training/usefulness/model-last --unmarked --out metrics/ttre-unmarked.json"
    deps: ["training/usefulness/model-last"]
    outputs: ["metrics/tde.json", "metrics/ttre.json", "metrics/ttre-unmarked.json"]
    no_skip: true

  - name: release
    help: "Save the trained pipeline with its scores and credits, and without its training text"
    script:
      - "python -m ufo_spacy release training/usefulness/model-last --out '${vars.model}' --meta configs/meta.json --scores metrics/tde.json --scores metrics/ttre.json"
    deps: ["training/usefulness/model-last", "configs/meta.json", "metrics/tde.json", "metrics/ttre.json"]
    no_skip: true

  - name: search
    help: "Train the search ranker, without the reports of the NTCIR-17 test splits, and score it"
    script:
      - >-
        python -m ufo_spacy train-ranker corpus/u4/table_qa/train/reports corpus/ufo2024/table_qa/train/reports
        --questions corpus/u4/table_qa/train/questions.json --questions corpus/ufo2024/table_qa/train/questions.json
        --questions corpus/u4/table_retrieval/train/questions.json --questions corpus/ufo2024/table_retrieval/train/questions.json
        --natural assets/search_train.json
        --exclude S100IW1D --exclude S100IWZV --exclude S100IYJP --exclude S100IZ9B --exclude S100J2FA
        --out '${vars.ranker}'
      - "python -m ufo_spacy evaluate tqa corpus/u4/table_qa/valid/reports --questions corpus/u4/table_qa/valid/questions.json --ranker '${vars.ranker}' --out metrics/tqa.json"
      - "python -m ufo_spacy evaluate search corpus/ufo2024/table_qa/valid/reports --questions assets/search_test.json --ranker '${vars.ranker}' --out metrics/search.json"
    deps: ["corpus/u4", "corpus/ufo2024", "assets/search_train.json"]
    no_skip: true

  - name: package
    help: "Build a wheel of the released pipeline, which loads as ja_ufo_reports"
    script:
      - "python -m spacy package '${vars.model}' packages --build wheel --force"
    deps: ["${vars.model}"]
    no_skip: true

  - name: prepare-papers
    help: "Unpack and convert only the two NTCIR-17 corpora, which the papers' systems use"
    script: [*unpack-tde, *unpack-ttre, *convert-tde, *convert-ttre]
    outputs: ["corpus/tde-train.spacy", "corpus/ttre-train.spacy"]

  - name: fa-ttre
    help: "Assemble and score the FA team's rules for links"
    script:
      - "python -m spacy assemble configs/fa_ttre.cfg training/fa-ttre ${env.overrides}"
      - "python -m ufo_spacy evaluate ttre corpus/ttre/test --gold ${vars.ttre_gold} --model training/fa-ttre --out metrics/fa-ttre.json"
    deps: ["configs/fa_ttre.cfg", "corpus/ttre"]
    no_skip: true

  - name: fa-tde
    help: "Train the FA team's role model in five folds, and score the best"
    script:
      - "python -m ufo_spacy cross-validate tde configs/fa_tde.cfg corpus/tde-train.spacy --folds 5 --keep-best training/fa-tde --out metrics/fa-tde-cv.json --gpu-id ${vars.gpu_id} --vars.checkpoint '${vars.fa_checkpoint}' ${env.overrides}"
      - "python -m ufo_spacy evaluate tde corpus/tde/test --gold ${vars.tde_gold} --model training/fa-tde --gpu-id ${vars.gpu_id} --out metrics/fa-tde.json"
    deps: ["configs/fa_tde.cfg", "corpus/tde-train.spacy"]
    no_skip: true

  - name: fuy-ttre
    help: "Train and score the fuy team's linker"
    script:
      - "python -m spacy train configs/fuy_ttre.cfg --output training/fuy-ttre --paths.train corpus/ttre-train.spacy --paths.dev corpus/ttre-train.spacy --gpu-id ${vars.gpu_id} --vars.checkpoint '${vars.fuy_checkpoint}' ${env.overrides}"
      - "python -m ufo_spacy evaluate ttre corpus/ttre/test --gold ${vars.ttre_gold} --model training/fuy-ttre/model-last --gpu-id ${vars.gpu_id} --out metrics/fuy-ttre.json"
    deps: ["configs/fuy_ttre.cfg", "corpus/ttre-train.spacy"]
    no_skip: true

  - name: fa-tde-short
    help: "Train the FA team's role model on a fixed budget, and score it with and without correction"
    script:
      - >-
        python -m spacy train configs/fa_tde.cfg --output training/fa-tde-short --gpu-id ${vars.gpu_id}
        --paths.train corpus/tde-train.spacy --paths.dev corpus/tde-train.spacy
        --vars.checkpoint '${vars.small_checkpoint}'
        --components.ufo_cell_categorizer.model.frozen_layers 0
        --components.ufo_cell_categorizer.model.bfloat16 true
        --training.max_epochs 1
        --training.optimizer.learn_rate '{"@schedules": "warmup_linear.v1", "initial_rate": 0.0001, "warmup_steps": 100, "total_steps": 2260}'
        ${env.overrides}
      - "python benchmarks/papers.py fa training/fa-tde-short/model-last corpus/tde/test --gold ${vars.tde_gold} --gpu-id ${vars.gpu_id} --out metrics/fa-tde-short.json"
    deps: ["configs/fa_tde.cfg", "corpus/tde-train.spacy"]
    no_skip: true

  - name: fuy-ttre-short
    help: "Train the fuy team's linker on a fixed budget, select its threshold on two held-out companies, and score it"
    script:
      - >-
        python -m ufo_spacy convert --out corpus/ttre-six.spacy
        corpus/ttre/training/ana corpus/ttre/training/jrw corpus/ttre/training/kyosera
        corpus/ttre/training/murata corpus/ttre/training/nidec corpus/ttre/training/nomura
      - >-
        python -m spacy train configs/fuy_ttre.cfg --output training/fuy-ttre-short --gpu-id ${vars.gpu_id}
        --paths.train corpus/ttre-six.spacy --paths.dev corpus/ttre-six.spacy
        --vars.checkpoint '${vars.small_checkpoint}'
        --components.ufo_name_linker.model.frozen_layers 0
        --components.ufo_name_linker.model.bfloat16 true
        --components.ufo_name_linker.model.layers 6
        --corpora.train.negatives 0.03
        --training.max_epochs -1 --training.max_steps 7500 --training.eval_frequency 1500
        --training.optimizer.learn_rate '{"@schedules": "warmup_linear.v1", "initial_rate": 0.0001, "warmup_steps": 200, "total_steps": 7500}'
        ${env.overrides}
      - >-
        python benchmarks/papers.py fuy training/fuy-ttre-short/model-last corpus/ttre/test
        --gold ${vars.ttre_gold} --dev corpus/ttre/training/jpx --dev corpus/ttre/training/makita
        --scope ${vars.fuy_scope} --gpu-id ${vars.gpu_id} --out metrics/fuy-ttre-short.json
    deps: ["configs/fuy_ttre.cfg", "corpus/ttre"]
    no_skip: true
