"""The models that this release knows."""

from dataclasses import replace

from deg.registry.revisions import backbone
from deg.registry.spec import BACKBONE, HubSource, ModelSpec, Part, PartFile

DEFAULT_MODEL = "deg-latest"
CAREFUL_MODEL = "deg-careful"


def _files(listing: str) -> tuple[PartFile, ...]:
    """Each line has a file's SHA-256, its size in bytes and its name."""
    rows = map(str.split, listing.strip().splitlines())
    return tuple(PartFile(name, int(size), sha256) for sha256, size, name in rows)


_READER = Part(
    role="reader",
    repo="deepset/roberta-base-squad2",
    revision="adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    purpose="Finds each field's value in the text",
    licence="CC-BY-4.0",
    digest="e9d82a54b9921e15772584a0f268062c4be7f4774125307436899abba9887670",
    files=_files("""
64fa58495a722d57609c22f199824bfe98c19be068136a70c268214a08cb8060       571 config.json
1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5    456318 merges.txt
ac5db66fdcfecb400345d09787b71009d60805ef9883451071669cf951b5e2c7 496254442 model.safetensors
c611b1f7d416eb001ee4f293d903ea8c88e703463f1d403f1866a0352743fd00       772 special_tokens_map.json
7a33226d4265e3989cc6341666af179d0cc710136f4059aae0dd8c0797cba556        79 tokenizer_config.json
06b4d46c8e752d410213d9548eb27a54db70fda0319b6271fb8d59dead5e1cab    898822 vocab.json
"""),
)
_EMBEDDER = Part(
    role="embedder",
    repo="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    purpose="Matches field names to the document's labels",
    licence="Apache-2.0",
    digest="82eb766065df67588078dba86338c0f5e70ae3e3b0254f60ec6ab92727e43b7e",
    files=_files("""
953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41       612 config.json
53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db  90868376 model.safetensors
303df45a03609e4ead04bc3dc1536d0ab19b5358db685b6f3da123d05ec200e3       112 special_tokens_map.json
be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037    466247 tokenizer.json
acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b       350 tokenizer_config.json
07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3    231508 vocab.txt
"""),
)
_WRITER = Part(
    role="writer",
    repo="google/flan-t5-base",
    revision="7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    purpose="Decides choices and writes generated fields",
    licence="Apache-2.0",
    digest="30e01e8048f9a558f7b14175ad6d2f456e5a66073d95b9f22ac1a8ac987777d9",
    files=_files("""
7c1853dbfa0e4aac093eb109a358b6ab25fe86b7c15185a91322f0ed26f0f940      1404 config.json
f5a1c7e2be8092018d8835128987edf0111637dd98e90599cc80310fef75d95a       147 generation_config.json
1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8 990345061 model.safetensors
5c87151ef0f72a99d1f766a4c418bd2a1f90aaa30a8e22fe5eca9641daebb64f      2201 special_tokens_map.json
d60acb128cf7b7f2536e8f38a5b18a05535c9e14c7a355904270e15b0945ea86    791656 spiece.model
fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a   2424064 tokenizer.json
4c55124402e4ce48c7125d04b9af152a125eda9e7c80829f8f99f2ec69f3f68d      2537 tokenizer_config.json
"""),
)
_SECOND_READER = Part(
    role=BACKBONE,
    repo="HuggingFaceTB/SmolLM2-1.7B-Instruct",
    revision="31b70e2e869a7173562077fd711b654946d38674",
    purpose="Reads the doubtful fields again",
    licence="Apache-2.0",
    digest="eb7feb40c6f71209f22c785a2d73b02da2d66540ca87b1ba3f4591b89ee8fb91",
    weights="f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
    files=_files("""
994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea        908 config.json
87b916edaaab66b3899b9d0dd0752727dff6666686da0504d89ae0a6e055a013        132 generation_config.json
0b54e8aa4e53d5383e2e4bc635a56b43f9647f7b13832d5d9ecd8f82dac4f510     466391 merges.txt
f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8 3422777952 model.safetensors
2b7379f3ae813529281a5c602bc5a11c1d4e0a99107aaa597fe936c1e813ca52        655 special_tokens_map.json
9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c    2104556 tokenizer.json
4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df       3764 tokenizer_config.json
82b84012e3add4d01d12ba14442026e49b8cbbaead1f79ecf3d919784f82dc79     800662 vocab.json
"""),
)
# Its files are pinned by each machine's first download.
_QWEN = replace(
    backbone("Qwen/Qwen3.5-0.8B", HubSource("Qwen/Qwen3.5-0.8B")),
    licence="Apache-2.0",
    estimate=1_800_000_000,
)

BUILT_IN = {
    spec.name: spec
    for spec in (
        ModelSpec(DEFAULT_MODEL, (_READER, _EMBEDDER, _WRITER)),
        ModelSpec(CAREFUL_MODEL, (_READER, _EMBEDDER, _WRITER, _SECOND_READER)),
        ModelSpec("deg-qwen3.5-0.8b-0.1", (_QWEN,)),
    )
}
