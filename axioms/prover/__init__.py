"""The search for evidence. It may be clever and wrong: only the kernel gives verdicts."""
