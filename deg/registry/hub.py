"""What is asked of the Hugging Face Hub, and why it failed."""

import errno
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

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
    from ssl import SSLCertVerificationError
    from urllib.request import getproxies

    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set; unset it and try again"
    if (authorities := os.environ.get("SSL_CERT_FILE")) and not Path(authorities).is_file():
        return f"SSL_CERT_FILE names {authorities}, which is not a file"
    for cause in _causes(error):
        if status := getattr(getattr(cause, "response", None), "status_code", None):
            advice = "try again later"
            if part.source and status in (401, 403, 404):
                advice = "check the name; if the model needs a login, fetch it and add its folder"
            return f"the model hub answered with status {status}; {advice}"
        if isinstance(cause, OSError) and cause.errno == errno.ENOSPC:
            return f"the disk that holds {hub_cache()} is full"
        if isinstance(cause, OSError) and cause.errno and cause.filename:
            return f"{cause.filename} cannot be written ({cause.strerror})"
        if isinstance(cause, SSLCertVerificationError):  # Each system has its own words for it.
            why = str(getattr(cause, "verify_message", None) or cause).strip(". \r\n")
            return (
                f"the hub's certificate is not trusted ({why}); check the computer's date, or "
                "behind a proxy, set SSL_CERT_FILE to the proxy's certificate"
            )
        if type(cause).__name__ == "ProxyError":  # of whichever HTTP library the client uses
            return f"the proxy refused the connection ({cause})"
        if isinstance(cause, ValueError) and "scheme for proxy" in str(cause):
            return "a proxy's address must start with http://, https://, socks5:// or socks5h://"
    if {"all", "https"} & getproxies().keys():
        return "the connection through the proxy failed; check the network and the proxy's address"
    return "the connection to the model hub failed; check the network and try again"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """With those that were hidden, as the connection pool raises its errors `from None`."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
