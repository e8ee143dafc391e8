"""Has OpenSSL work out every vector again. Prints those that differ, then how many agree."""

import json
import sys
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa, utils

FOLDER = Path(sys.argv[1])
PARAMETERS = json.loads((FOLDER / "manifest.json").read_text())["parameters"]
HASH = getattr(hashes, PARAMETERS.get("hash", "sha512").upper())()
NAME = PARAMETERS.get("curve", {"name": "P-256"})["name"]
CURVE = {"P-256": ec.SECP256R1, "P-384": ec.SECP384R1, "P-521": ec.SECP521R1}.get(NAME) or {
    "secp256k1": ec.SECP256K1,
    "brainpoolP256r1": ec.BrainpoolP256R1,
}[NAME]


def numbers(vector, names):
    return [int(vector[name], 16) for name in names.split()]


def public_key(vector):
    """It is decoded from its bytes, as numbers would be reduced."""
    coordinates = [it.to_bytes((CURVE.key_size + 7) // 8) for it in numbers(vector, "x y")]
    return ec.EllipticCurvePublicKey.from_encoded_point(CURVE(), b"\x04" + b"".join(coordinates))


def private_key(scalar):
    key = ec.derive_private_key(scalar, CURVE())
    # OpenSSL leaves this check to whoever imports a key.
    if scalar >= CURVE.group_order:
        raise ValueError
    return key


def ecdsa_verify(vector, key=None):
    signature = utils.encode_dss_signature(*numbers(vector, "r s"))
    digest = bytes.fromhex(vector["digest"])
    (key or public_key(vector)).verify(signature, digest, ec.ECDSA(utils.Prehashed(HASH)))
    return True


def ecdsa_sign(vector):
    key, nonce = map(private_key, numbers(vector, "scalar nonce"))
    if PARAMETERS.get("nonce") == "rfc6979":
        scheme = ec.ECDSA(utils.Prehashed(HASH), deterministic_signing=True)
        signature = key.sign(bytes.fromhex(vector["digest"]), scheme)
        return list(utils.decode_dss_signature(signature)) == numbers(vector, "r s")
    r = nonce.public_key().public_numbers().x % CURVE.group_order
    return ecdsa_verify(vector, key.public_key()) and [r] == numbers(vector, "r")


def ecdh(vector):
    shared = private_key(*numbers(vector, "scalar")).exchange(ec.ECDH(), public_key(vector))
    return not vector["valid"] or [int.from_bytes(shared)] == numbers(vector, "result_x")


def ed25519_sign(vector):
    key = ed25519.Ed25519PrivateKey.from_private_bytes(bytes.fromhex(vector["seed"]))
    strings = key.public_key().public_bytes_raw(), key.sign(bytes.fromhex(vector["message"]))
    return [it.hex() for it in strings] == [vector["public_key"], vector["signature"]]


def ed25519_verify(vector):
    key = bytes.fromhex(vector["public_key"])
    # RFC 8032 refuses these encodings of a key, and OpenSSL does not look for them.
    p, (is_odd, y) = 2**255 - 19, divmod(int.from_bytes(key, "little"), 2**255)
    if y >= p or (is_odd and y in (1, p - 1)):
        return False
    strings = [bytes.fromhex(vector[name]) for name in ("signature", "message")]
    ed25519.Ed25519PublicKey.from_public_bytes(key).verify(*strings)
    return True


def rsa_verify(vector):
    n, e, signature = numbers(vector, "modulus exponent signature")
    pss = padding.PSS(padding.MGF1(HASH), padding.PSS.AUTO)
    rsa.RSAPublicNumbers(e, n).public_key().verify(
        signature.to_bytes((n.bit_length() + 7) // 8),
        bytes.fromhex(vector["digest"]),
        pss if PARAMETERS.get("padding") == "pss" else padding.PKCS1v15(),
        utils.Prehashed(HASH),
    )
    return True


def accepts(vector):
    try:
        return globals()[PARAMETERS["op"].replace("-", "_")](vector)
    except (InvalidSignature, ValueError):
        return False


agreeing = 0
for vector in map(json.loads, (FOLDER / "vectors.jsonl").read_text().splitlines()):
    if accepts(vector) == vector.get("valid", True):
        agreeing += 1
    else:
        print(vector["index"], vector["tags"])
print(agreeing, "agree")
