// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// @title Reads a verdict out of an agent's answer
/// @notice Tell the agent to end with a line such as `ANSWER: YES`. Each reader returns `clear`, which is true only if
/// the answer's last statement is a verdict and nothing else, and no earlier statement is a different verdict. When it
/// is false the value is zero and means nothing: ask again, or hand the matter to someone else.
/// @dev A statement is a line or a sentence. Letter case, Markdown emphasis, quotes, final stops and lead-ins such as
/// "The answer is" are ignored. Only the last `TAIL_BYTES` are read, so the cost is bounded. No answer makes it revert.
library AgentOutput {
    /// @notice How much of the end of an answer the readers look at.
    uint256 internal constant TAIL_BYTES = 512;

    // Sets of ASCII characters, a bit for each code.
    /// @dev Tab, line feed, carriage return and space.
    uint256 private constant WHITESPACE = (1 << 0x09) | (1 << 0x0a) | (1 << 0x0d) | (1 << 0x20);
    /// @dev The marks " # $ ' * \ _ ` { }
    uint256 private constant MARKUP =
        (1 << 0x22) | (1 << 0x23) | (1 << 0x24) | (1 << 0x27) | (1 << 0x2a) |
        (1 << 0x5c) | (1 << 0x5f) | (1 << 0x60) | (1 << 0x7b) | (1 << 0x7d);
    /// @dev Space, ! and the full stop.
    uint256 private constant AFTER_VERDICT = (1 << 0x20) | (1 << 0x21) | (1 << 0x2e);
    uint256 private constant COMMA = 1 << 0x2c;
    /// @dev The comma, and a to z.
    uint256 private constant MID_SENTENCE = COMMA | (((1 << 26) - 1) << 0x61);
    /// @dev A pause, space, comma, : and =
    uint256 private constant AFTER_LEAD_IN = (1 << 0x09) | (1 << 0x20) | COMMA | (1 << 0x3a) | (1 << 0x3d);

    // What `_normalize` puts between statements.
    bytes1 private constant LINE_END = "\n";
    /// @dev What follows may belong to what came before, as in "Art. 12", a wrapped line or a side question's reply.
    /// So a verdict needs a lead-in here.
    bytes1 private constant SOFT_END = "\r";
    /// @dev Likelier to join than to part: after "vs.", "..." or a colon that ends a line, and inside a quotation.
    bytes1 private constant PAUSE = "\t";
    uint256 private constant PAUSES = 1 << 0x09;
    uint256 private constant ENDS = (1 << 0x0a) | (1 << 0x0d);

    /// @dev A number stays below 10^76, the largest power of ten in an int256, if digits are added only below this.
    uint256 private constant FULL_NUMBER = 1e75;

    /// @notice Gives the answer's text, whether it came bare or as a StructuredValue string: 0x04, length, text.
    /// @dev The bytes are not checked to be valid UTF-8.
    function text(bytes calldata output) internal pure returns (string calldata) {
        if (output.length < 2 || output[0] != 0x04) return string(output);
        unchecked {
            // A SCALE compact length: little-endian, in the fewest of 1, 2 or 4 bytes, which its low two bits name.
            uint256 mode = uint8(output[1]) & 3;
            uint256 start = 1 + (1 << mode);
            if (mode == 3 || start > output.length) return string(output);
            uint256 compact = 0;
            for (uint256 i = start - 1; i > 0; --i) compact = (compact << 8) | uint8(output[i]);

            uint256 length = output.length - start;
            bool shortest = mode == 0 || length >= (mode == 1 ? 1 << 6 : 1 << 14);
            return string(compact >> 2 == length && shortest ? output[start:] : output);
        }
    }

    /// @notice Reads which of `options` the agent chose.
    /// @param options Words or short phrases. Two that differ only in what the readers ignore are never clear.
    function choice(bytes calldata output, string[] memory options) internal pure returns (bool clear, uint256 index) {
        bytes32[] memory hashes = new bytes32[](options.length);
        for (uint256 i = 0; i < hashes.length; ++i) {
            (uint256 start, uint256 end) = _normalize(bytes(options[i]));
            hashes[i] = _hash(start, _trimEnd(start, end, AFTER_VERDICT));
        }
        return _read(output, _parseOption, hashes, 0);
    }

    /// @notice Reads YES or NO.
    function yesNo(bytes calldata output) internal pure returns (bool clear, bool yes) {
        bytes32[] memory none;
        uint256 verdict;
        (clear, verdict) = _read(output, _parseYesNo, none, 0);
        yes = verdict == 1;
    }

    /// @notice Reads a whole number, such as `-7` or `1,250`. Check its range yourself.
    function integer(bytes calldata output) internal pure returns (bool clear, int256 value) {
        return fixedPoint(output, 0);
    }

    /// @notice Reads a decimal number and scales it by 10^decimals: with 2 decimals, `3.5` gives 350.
    /// @dev Commas must group thousands. Nothing is rounded: a number with more decimals than asked for is not clear,
    /// nor is one with a unit or an exponent, or one that scales to more than 76 digits.
    function fixedPoint(bytes calldata output, uint8 decimals) internal pure returns (bool clear, int256 value) {
        bytes32[] memory none;
        uint256 verdict;
        (clear, verdict) = _read(output, _parseNumber, none, decimals);
        value = int256(verdict);
    }

    // Below, a text is the memory from the address `start` or `at` up to `end`. Addresses are bounded by memory and
    // numbers by FULL_NUMBER, so nothing overflows. On PolkaVM, structs and checked indexing would double the code.

    /// @param parse Reads one statement, given the hashes of the `options` or the number of `decimals`.
    function _read(
        bytes calldata output,
        function(uint256, uint256, bytes32[] memory, uint256) pure returns (bool, uint256) parse,
        bytes32[] memory options,
        uint256 decimals
    ) private pure returns (bool clear, uint256 verdict) {
        (uint256 first, uint256 end) = _tail(bytes(text(output)));
        // Each statement is read whole. If an earlier one is no verdict, its parts between pauses are read too.
        uint256 breaks = ENDS;
        unchecked {
            while (end > first) {
                uint256 start = _startOf(first, end, breaks);
                bytes1 before = start > first ? _byteAt(start - 1) : LINE_END;
                uint256 last = _trimEnd(start, end, clear ? AFTER_VERDICT | COMMA : AFTER_VERDICT);
                uint256 at = clear || before == LINE_END ? start : _skipLeadIn(start, last);
                (bool found, uint256 value) = (false, 0);
                for (; !found && at < last; at = _skipLeadIn(at, last)) {
                    (found, value) = parse(at, last, options, decimals);
                }
                // The last statement must be a verdict. The others must not be a different one.
                if (clear ? found && value != verdict : !found) return (false, 0);
                if (found) (clear, verdict) = (true, value);

                if (!found && breaks == ENDS && _startOf(start, end, PAUSES) > start) breaks = ENDS | PAUSES;
                else (end, breaks) = (start - 1, before == PAUSE ? breaks : ENDS);
            }
        }
    }

    function _tail(bytes calldata answer) private pure returns (uint256 start, uint256 end) {
        unchecked {
            bool cut = answer.length > TAIL_BYTES;
            (start, end) = _normalize(cut ? answer[answer.length - TAIL_BYTES:] : answer);
            // The part that was cut off the first statement could have said "not".
            while (cut && start < end && !_isIn(ENDS, _byteAt(start))) ++start;
        }
    }

    /// @dev Gives lower-case text with one space or one of the three breaks for each run of whitespace and markup.
    /// It lies in free memory, so it lasts until the next allocation.
    function _normalize(bytes memory raw) private pure returns (uint256 start, uint256 end) {
        uint256 at;
        assembly ("memory-safe") {
            at := add(raw, 32)
            start := mload(0x40)
        }
        end = start;
        bytes1 gap = 0; // What to write before the next character.
        uint256 word = 0; // The latest word's letters, packed.
        bool spaced = false; // Whitespace has ended that word.
        bool worded = false; // The statement has a letter, so it is not just the "1." of a list.
        bytes1 stop = 0; // The break that the latest character makes, if whitespace follows.
        bytes1 lineBreak = LINE_END; // The break that it makes if a line feed follows.
        unchecked {
            uint256 rawEnd = at + raw.length;
            bool quoted = _startsQuoted(at, rawEnd);
            for (; at < rawEnd; ++at) {
                bytes1 c = _byteAt(at);
                if (_isIn(WHITESPACE | MARKUP, c)) {
                    if (gap == 0) gap = " ";
                    quoted = quoted != _isQuote(at, rawEnd);
                    if (_isIn(MARKUP, c)) continue;
                    if (c == "\n" && !_runsOn(word)) {
                        (gap, worded) = (lineBreak, false);
                        // A blank line ends a heading or a list, though not a question or an introduction.
                        if (_isIn(MID_SENTENCE, _byteAt(end - 1))) lineBreak = LINE_END;
                    } else if (stop != 0 && gap == " ") {
                        (gap, worded) = (stop, stop == PAUSE);
                    }
                    if (quoted && gap != " ") gap = PAUSE;
                    spaced = true;
                    continue;
                }

                // A stop after one or two characters is likelier to be "vs.", "e.g." or "..." than a sentence's end.
                stop = word == 0 || word > 0xffff ? SOFT_END : PAUSE;
                if (!worded || (c != "." && c != "!")) stop = 0;
                if (_isLetter(c | 0x20)) {
                    (c, worded) = (c | 0x20, true);
                    word = (spaced ? 0 : word << 8) | uint8(c);
                } else if (c != ":") {
                    word = c == "." ? uint8(c) : 0;
                }
                lineBreak = c == ":" ? PAUSE : c == "?" || _isIn(MID_SENTENCE, c) ? SOFT_END : LINE_END;
                if (gap != 0 && end > start) _setByte(end++, gap);
                _setByte(end++, c);
                (gap, spaced) = (0, false);
            }
        }
    }

    /// @dev A line that ends in one of these words changes the meaning of the next.
    function _runsOn(uint256 word) private pure returns (bool) {
        return word == uint24(bytes3("not")) || word == uint16(bytes2("or")) || word == uint32(bytes4("then"));
    }

    /// @dev Quotation marks are paired from the end, since the start may have been cut off.
    function _startsQuoted(uint256 at, uint256 end) private pure returns (bool quoted) {
        for (; at < end; ++at) quoted = quoted != _isQuote(at, end);
    }

    /// @dev An apostrophe between two letters is no quotation mark.
    function _isQuote(uint256 at, uint256 end) private pure returns (bool) {
        bytes1 c = _byteAt(at);
        if (c != "'") return c == "\"";
        unchecked {
            return !(at + 1 < end && _isLetter(_byteAt(at - 1) | 0x20) && _isLetter(_byteAt(at + 1) | 0x20));
        }
    }

    function _startOf(uint256 first, uint256 end, uint256 breaks) private pure returns (uint256 start) {
        unchecked {
            start = end;
            while (start > first && !_isIn(breaks, _byteAt(start - 1))) --start;
        }
    }

    function _trimEnd(uint256 start, uint256 end, uint256 ignored) private pure returns (uint256) {
        unchecked {
            while (end > start && _isIn(ignored, _byteAt(end - 1))) --end;
            return end;
        }
    }

    /// @dev Gives what follows the first word if that is a lead-in, and otherwise `end`.
    function _skipLeadIn(uint256 at, uint256 end) private pure returns (uint256) {
        bytes32 word = 0;
        uint256 shift = 0;
        bool separated = false;
        unchecked {
            for (; at < end; ++at) {
                bytes1 c = _byteAt(at);
                if (_isIn(AFTER_LEAD_IN, c)) separated = true;
                else if (separated || !_isLetter(c)) break;
                else (word, shift) = (word | (bytes32(c) >> shift), shift + 8);
            }
        }
        return separated && _isLeadIn(word) ? at : end;
    }

    /// @dev The list is closed, as any other word might be a denial.
    function _isLeadIn(bytes32 word) private pure returns (bool) {
        return
            word == "answer" || word == "verdict" || word == "decision" || word == "ruling" || word == "conclusion" ||
            word == "result" || word == "score" || word == "final" || word == "the" || word == "my" || word == "is" ||
            word == "so" || word == "therefore" || word == "boxed";
    }

    function _parseYesNo(uint256 start, uint256 end, bytes32[] memory, uint256) private pure returns (bool, uint256) {
        bytes32 hash = _hash(start, end);
        return hash == keccak256("yes") ? (true, 1) : (hash == keccak256("no"), 0);
    }

    function _parseOption(
        uint256 start,
        uint256 end,
        bytes32[] memory options,
        uint256
    ) private pure returns (bool found, uint256 index) {
        bytes32 hash = _hash(start, end);
        for (uint256 i = 0; i < options.length; ++i) {
            if (options[i] != hash) continue;
            if (found) return (false, 0);
            (found, index) = (true, i);
        }
    }

    /// @dev Gives the number in two's complement.
    function _parseNumber(
        uint256 at,
        uint256 end,
        bytes32[] memory,
        uint256 decimals
    ) private pure returns (bool found, uint256 value) {
        unchecked {
            bytes1 sign = _byteAt(at);
            if (sign == "-" || sign == "+") ++at;
            (found, value, at) = _parseWhole(at, end);
            if (!found) return (false, 0);

            for (uint256 place = 0; place < decimals || at < end; ++place) {
                bytes1 c = at < end ? _byteAt(at++) : bytes1("0");
                if (place < decimals && _isDigit(c) && value < FULL_NUMBER) value = _withDigit(value, c);
                else if (place < decimals || c != "0") return (false, 0);
            }
            if (sign == "-") value = 0 - value;
        }
    }

    /// @dev Reads digits, with or without commas between thousands, up to the end or past a decimal point.
    function _parseWhole(uint256 at, uint256 end) private pure returns (bool found, uint256 value, uint256) {
        uint256 digits = 0; // Since the last comma.
        bool grouped = false;
        unchecked {
            while (at < end) {
                bytes1 c = _byteAt(at++);
                if (c == ".") break;
                if (_isDigit(c) && value < FULL_NUMBER) (value, digits) = (_withDigit(value, c), digits + 1);
                else if (c == "," && value > 0 && (grouped ? digits == 3 : digits <= 3)) (grouped, digits) = (true, 0);
                else return (false, 0, at);
            }
        }
        return (grouped ? digits == 3 : digits > 0, value, at);
    }

    function _withDigit(uint256 value, bytes1 digit) private pure returns (uint256) {
        unchecked {
            return value * 10 + uint8(digit & 0x0f);
        }
    }

    function _isDigit(bytes1 c) private pure returns (bool) {
        return c >= "0" && c <= "9";
    }

    function _isLetter(bytes1 c) private pure returns (bool) {
        return c >= "a" && c <= "z";
    }

    function _isIn(uint256 set, bytes1 c) private pure returns (bool) {
        return (set >> uint8(c)) & 1 == 1;
    }

    function _byteAt(uint256 at) private pure returns (bytes1 c) {
        assembly ("memory-safe") {
            c := and(mload(at), shl(248, 0xff))
        }
    }

    function _setByte(uint256 at, bytes1 c) private pure {
        assembly ("memory-safe") {
            mstore8(at, shr(248, c))
        }
    }

    function _hash(uint256 start, uint256 end) private pure returns (bytes32 hash) {
        assembly ("memory-safe") {
            hash := keccak256(start, sub(end, start))
        }
    }
}
