"""SmolLM2 with the first word of each reply written for it, through the server's plain completions."""

import openai

from clockwork_rl import agents

client = openai.OpenAI(base_url="http://127.0.0.1:8391/v1", api_key="EMPTY")


def reply(messages: list[dict[str, str]]) -> tuple[str, int, int]:
    turns = "".join(f"<|im_start|>{message['role']}\n{message['content']}<|im_end|>\n" for message in messages)
    prompt = f"{turns}<|im_start|>assistant\n<move>"
    done = client.completions.create(model="HuggingFaceTB/SmolLM2-135M-Instruct", prompt=prompt, max_tokens=5)
    return f"<move>{done.choices[0].text}", done.usage.prompt_tokens, done.usage.completion_tokens


prefilled = agents.TextAgent(reply, max_chars=0)
