"""What is asked of the Hugging Face Hub, and why it failed."""

import errno
import re
from dataclasses import replace

from deg.registry.checkpoints import model_files
from deg.registry.errors import RegistryError
from deg.registry.spec import Part, PartFile
from deg.registry.store import hub_cache

_TIMEOUT_SECONDS = 10


def listed(part: Part) -> Part:
    """The backbone at the commit that its source names today, smallest file first.

    The hub states only large files' hashes; the others' are left empty.
    """
    from huggingface_hub import HfApi, constants, get_hf_file_metadata, hf_hub_url

    assert part.source
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        info = HfApi().model_info(
            part.repo, revision=part.source.revision, token=False, timeout=_TIMEOUT_SECONDS
        )
        names = [sibling.rfilename for sibling in info.siblings or ()]
        if part.source.gguf and part.source.gguf not in names:
            raise RegistryError(f"{part.repo} has no file named {part.source.gguf}.")
        files = []
        for name in model_files([part.source.gguf] if part.source.gguf else names, part.repo):
            url = hf_hub_url(part.repo, name, revision=info.sha)
            about = get_hf_file_metadata(url, token=False, timeout=_TIMEOUT_SECONDS)
            sha256 = re.fullmatch("[0-9a-f]{64}", about.etag or "")
            files.append(PartFile(name, about.size or 0, sha256[0] if sha256 else ""))
    except RegistryError:
        raise
    except Exception as error:  # the client's, and those of whichever HTTP library it uses
        raise failure(part, error) from error
    return replace(part, revision=info.sha or "", files=tuple(sorted(files, key=lambda f: f.size)))


def failure(part: Part, error: BaseException) -> RegistryError:
    return RegistryError(f"{part.repo} could not be downloaded: {_reason(part, error)}.")


def _reason(part: Part, error: BaseException) -> str:
    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set; unset it and try again"
    cause: BaseException | None = error
    while cause is not None:
        if status := getattr(getattr(cause, "response", None), "status_code", None):
            advice = "try again later"
            if part.source and status in (401, 403, 404):
                advice = "check the name; if the model needs a login, fetch it and add its folder"
            return f"the model hub answered with status {status}; {advice}"
        if isinstance(cause, OSError) and cause.errno == errno.ENOSPC:
            return f"the disk that holds {hub_cache()} is full"
        if isinstance(cause, OSError) and cause.errno and cause.filename:
            return f"{cause.filename} cannot be written ({cause.strerror})"
        if "CERTIFICATE_VERIFY_FAILED" in str(cause):
            return "the hub's certificate is not trusted; behind a proxy, set SSL_CERT_FILE"
        cause = cause.__cause__
    return "the connection to the model hub failed; check the network and try again"
