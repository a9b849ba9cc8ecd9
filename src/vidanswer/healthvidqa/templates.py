"""The prompts of the paper's table 1, by row, and its words for the three tags."""

TEMPLATES = {
    1: "[MASK] <SEG>",
    2: "[MASK] [SEP] <SEG>",
    3: "<SEG> [SEP] [MASK]",
    4: "This is the [MASK] step where <SEG>",
    5: "This is the [MASK] step where [SEP] <SEG>",
    6: "This is the [MASK] step <SEG>",
    7: "This is the [MASK] step [SEP] <SEG>",
    8: "[MASK] I am going to <SEG>",
    9: "[MASK] I am going to [SEP] <SEG>",
}
LABEL_WORDS = ("first", "next", "other")  # B-Seg, I-Seg, O
