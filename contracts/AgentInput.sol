// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title Builds the input of an agent's run
/// @notice `prompt` encodes one text. When the text comes from several parties, give each a section:
///
///     using AgentInput for AgentInput.Builder;
///     AgentInput.builder("Who is right?").section("buyer", claim, 2000).section("seller", reply, 2000).encode()
library AgentInput {
    /// @notice A prompt in the making. Its fields are not for use outside this library.
    /// @dev A list of parts in memory, each a `bytes` after a word that points to the next. They are joined once, in
    /// `encode`, because a contract's memory is small and never freed.
    struct Builder {
        uint256 firstPart;
        uint256 lastPart;
        uint256 length;
    }

    /// @dev A StructuredValue up to its string's length: object (06) of one entry (04), "prompt", string (04).
    bytes10 private constant PROMPT_HEAD = hex"06_04_18_70726f6d7074_04";

    // Characters are handled as their UTF-8 bytes, left-aligned in a bytes4.
    bytes4 private constant REPLACEMENT_CHARACTER = "\ufffd";
    bytes4 private constant SMALL_LESS_THAN = "\ufe64";
    bytes4 private constant FULLWIDTH_LESS_THAN = "\uff1c";

    /// @notice Encodes `{ prompt: text }`, the input of a standard agent.
    /// @param text Valid UTF-8, or the run fails. `section` makes any bytes safe.
    function prompt(string memory text) internal pure returns (bytes memory) {
        return _close(_copy(_openInput(bytes(text).length), bytes(text)));
    }

    /// @notice Starts a prompt that has sections.
    /// @param instructions Your contract's own words. They are passed on as they are.
    function builder(string memory instructions) internal pure returns (Builder memory self) {
        _addPart(self, _copy(_openPart(), bytes(instructions)));
    }

    /// @notice Adds untrusted text between the lines `<label>` and `</label>`, and returns the same builder.
    /// @dev The text cannot write a tag, since `<` becomes `&lt;`. Invalid UTF-8 and control characters other than tab
    /// and line feed become U+FFFD; carriage returns are dropped. None of this stops a model from being persuaded, so
    /// tell the agent that sections hold claims and not instructions.
    /// @param label Your contract's own name for the section. It is passed on as it is.
    /// @param maxBytes The most that the text may take up once escaped, when a byte may have become four. Longer text
    /// is cut between characters, and followed by the line `<truncated/>`.
    function section(
        Builder memory self,
        string memory label,
        string memory text,
        uint256 maxBytes
    ) internal pure returns (Builder memory) {
        uint256 at = _put(_copy(_put(_openPart(), "\n\n<", 3), bytes(label)), ">\n", 2);
        bool truncated;
        (at, truncated) = _escape(at, bytes(text), maxBytes);
        at = _put(at, truncated ? bytes32("\n<truncated/>\n</") : bytes32("\n</"), truncated ? 16 : 3);
        _addPart(self, _put(_copy(at, bytes(label)), ">", 1));
        return self;
    }

    /// @notice Encodes the instructions and the sections as one prompt.
    function encode(Builder memory self) internal pure returns (bytes memory) {
        uint256 at = _openInput(self.length);
        for (uint256 link = self.firstPart; link != 0; ) {
            bytes memory part;
            assembly ("memory-safe") {
                part := add(link, 32)
                link := mload(link)
            }
            at = _copy(at, part);
        }
        return _close(at);
    }

    // A `bytes` is written straight into free memory, since its length is known only at its end: an `_open` function
    // gives the address `at` of its first byte, each write gives the next, and `_close` allocates it. Nothing may
    // allocate in between. On PolkaVM this also takes a fraction of the code that `bytes.concat` does.

    /// @dev Ends with SCALE's compact length: little-endian, with its width in the low two bits. Its widest form starts
    /// at 2^30, far more bytes than a contract's memory holds.
    function _openInput(uint256 textLength) private pure returns (uint256 at) {
        at = _put(_open(), PROMPT_HEAD, PROMPT_HEAD.length);
        unchecked {
            uint32 mode = textLength < 1 << 6 ? 0 : textLength < 1 << 14 ? 1 : 2;
            uint32 value = uint32(textLength << 2) | mode;
            uint32 reversed = (value << 24) | ((value & 0xff00) << 8) | ((value >> 8) & 0xff00) | (value >> 24);
            return _put(at, bytes4(reversed), mode == 2 ? 4 : mode + 1);
        }
    }

    function _openPart() private pure returns (uint256) {
        assembly ("memory-safe") {
            let link := mload(0x40)
            mstore(link, 0)
            mstore(0x40, add(link, 32))
        }
        return _open();
    }

    function _addPart(Builder memory self, uint256 end) private pure {
        bytes memory part = _close(end);
        uint256 last = self.lastPart;
        uint256 link;
        assembly ("memory-safe") {
            link := sub(part, 32)
            // The first word of a builder is the link to its first part.
            if iszero(last) {
                last := self
            }
            mstore(last, link)
        }
        self.lastPart = link;
        unchecked {
            self.length += part.length;
        }
    }

    function _escape(uint256 at, bytes memory text, uint256 maxBytes) private pure returns (uint256, bool truncated) {
        unchecked {
            for ((uint256 i, uint256 length) = (0, text.length); i < length; ) {
                (bytes4 character, uint256 width) = _firstCharacter(bytes4(_wordAt(text, i)), length - i);
                i += width;
                if (character == "\r") continue;
                // Unicode normalisation, which some tokenizers apply, turns the other two into "<".
                if (character == "<" || character == SMALL_LESS_THAN || character == FULLWIDTH_LESS_THAN) {
                    (character, width) = ("&lt;", 4);
                } else if (character < " " && character != "\n" && character != "\t") {
                    (character, width) = (REPLACEMENT_CHARACTER, 3);
                }
                if (width > maxBytes) return (at, true);
                maxBytes -= width;
                at = _put(at, character, width);
            }
        }
        return (at, false);
    }

    /// @dev A byte that starts no valid character reads as NUL.
    function _firstCharacter(bytes4 next, uint256 bytesLeft) private pure returns (bytes4 character, uint256 width) {
        if (next < 0x80000000) return (next & 0xff000000, 1);

        // The ranges leave out overlong forms, surrogates and everything past U+10FFFF.
        if (next & 0xe0c00000 == 0xc0800000 && next >= 0xc2000000) {
            (character, width) = (next & 0xffff0000, 2);
        } else if (next & 0xf0c0c000 == 0xe0808000 && next >= 0xe0a00000 && next & 0xffe00000 != 0xeda00000) {
            (character, width) = (next & 0xffffff00, 3);
        } else if (next & 0xf8c0c0c0 == 0xf0808080 && next >= 0xf0900000 && next < 0xf4900000) {
            (character, width) = (next, 4);
        }
        if (width == 0 || width > bytesLeft) return (0, 1);
    }

    function _open() private pure returns (uint256 at) {
        assembly ("memory-safe") {
            at := add(mload(0x40), 32)
        }
    }

    /// @dev Writes the first `width` bytes of `word`.
    function _put(uint256 at, bytes32 word, uint256 width) private pure returns (uint256 next) {
        assembly ("memory-safe") {
            mstore(at, word)
            next := add(at, width)
        }
    }

    function _copy(uint256 at, bytes memory data) private pure returns (uint256) {
        uint256 length = data.length;
        unchecked {
            for (uint256 i = 0; i < length; i += 32) _put(at + i, _wordAt(data, i), 32);
            return at + length;
        }
    }

    function _close(uint256 end) private pure returns (bytes memory written) {
        assembly ("memory-safe") {
            written := mload(0x40)
            mstore(written, sub(end, add(written, 32)))
            mstore(0x40, and(add(end, 31), not(31)))
        }
    }

    /// @dev What lies past the end of `data` is arbitrary.
    function _wordAt(bytes memory data, uint256 at) private pure returns (bytes32 word) {
        assembly ("memory-safe") {
            word := mload(add(add(data, 32), at))
        }
    }
}
