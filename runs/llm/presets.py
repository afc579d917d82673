from pydantic import BaseModel


class Preset(BaseModel):
    id: str
    label: str
    base_url: str
    needs_key: bool
    hint: str


def hosted(preset_id: str, label: str, base_url: str, hint: str = "") -> Preset:
    return Preset(id=preset_id, label=label, base_url=base_url, needs_key=True, hint=hint)


def local(preset_id: str, label: str, port: int, hint: str) -> Preset:
    return Preset(
        id=preset_id, label=label, base_url=f"http://127.0.0.1:{port}/v1", needs_key=False, hint=hint
    )


PRESETS = [
    hosted("openai", "OpenAI", "https://api.openai.com/v1"),
    hosted("anthropic", "Anthropic", "https://api.anthropic.com/v1"),
    hosted("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    hosted("deepseek", "DeepSeek", "https://api.deepseek.com/v1"),
    hosted(
        "qwen",
        "Qwen",
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        "For a key made in the Beijing region, remove “-intl” from the address.",
    ),
    hosted("openrouter", "OpenRouter", "https://openrouter.ai/api/v1"),
    hosted(
        "azure",
        "Azure",
        "https://<resource>.openai.azure.com/openai/v1",
        "Put your resource's name in the address, and use a deployment's name as the model.",
    ),
    local(
        "ollama",
        "Ollama",
        11434,
        "Start it with “OLLAMA_CONTEXT_LENGTH=32768 ollama serve”, since its own window is small, and pull a model.",
    ),
    local("lmstudio", "LM Studio", 1234, "Start its local server, and load a model."),
    local("vllm", "vLLM", 8000, "vLLM and this app both default to port 8000, so give one of them another."),
    local("llamacpp", "llama.cpp", 8080, "Start llama-server with --jinja, so that tools work."),
    Preset(
        id="other",
        label="Another server",
        base_url="",
        needs_key=False,
        hint="Any server with OpenAI's Chat Completions API. Its address usually ends in /v1.",
    ),
]
