"""Writes small compound (OLE) files, which no library does."""

import struct

END, NONE = 0xFFFFFFFE, 0xFFFFFFFF


def padded(data, size, filler=b"\0"):
    return data + filler * (-len(data) % size)


def chained(table, data, size):
    """Adds the data's sectors to an allocation table, and returns the first."""
    first, count = len(table), -(-len(data) // size)
    table += [*range(first + 1, first + count), END] if count else []
    return first if count else END


def compound_file(tree):
    """From names and their streams, each under 4,096 bytes, or dictionaries for storages."""
    entries, small, small_table = [], bytearray(), []

    def add(name, content):
        entry = {"name": name, "next": NONE, "child": NONE, "start": END, "size": 0, "kind": 1}
        entries.append(entry)
        if isinstance(content, dict):
            holder, link = entry, "child"
            for inner in content.items():
                holder[link] = len(entries)
                holder, link = add(*inner), "next"
        else:
            entry |= {"kind": 2, "size": len(content), "start": chained(small_table, content, 64)}
            small.extend(padded(content, 64))
        return entry

    table = [0xFFFFFFFD]
    add("Root Entry", tree).update(kind=5, size=len(small), start=chained(table, small, 512))
    index = padded(struct.pack(f"<{len(small_table)}I", *small_table), 512, b"\xff")
    folder = b"".join(
        struct.pack(
            "<64sHBB3I36xIQ",
            *(each["name"].encode("utf-16-le"), 2 * len(each["name"]) + 2, each["kind"], 1),
            *(NONE, each["next"], each["child"], each["start"], each["size"]),
        )
        for each in entries
    )
    index_start, folder_start = chained(table, index, 512), chained(table, folder, 512)
    header = struct.pack(
        "<8s16x5H10x9I",
        *(bytes.fromhex("d0cf11e0a1b11ae1"), 0x3E, 3, 0xFFFE, 9, 6),
        *(1, folder_start, 0, 4096, index_start, len(index) // 512, END, 0, 0),
    )
    allocation = struct.pack(f"<{len(table)}I", *table)
    return b"".join(
        [padded(each, 512, b"\xff") for each in (header, allocation)]
        + [padded(each, 512) for each in (small, index, folder)]
    )
