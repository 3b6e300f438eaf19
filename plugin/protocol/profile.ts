import { byteLength } from "./hex";
import { quote } from "./terminal-text";

const MAX_DESCRIPTION_BYTES = 1024;
const MAX_TAGS = 8;
const MAX_TAG_BYTES = 32;

/** What the explorer shows of an agent. */
export interface Profile {
  description: string;
  avatarUri: string;
  tags: string[];
}

/** Why the Agents pallet would refuse a profile. `name` is the simulated pallet's name for the error. */
export interface ProfileError {
  name: "DescriptionTooLong" | "TooManyTags" | "TagTooLong";
  message: string;
}

export function findProfileError({ description, tags }: Omit<Profile, "avatarUri">): ProfileError | undefined {
  if (byteLength(description) > MAX_DESCRIPTION_BYTES) {
    const message = `The description has ${byteLength(description)} bytes. Cut it to ${MAX_DESCRIPTION_BYTES}.`;
    return { name: "DescriptionTooLong", message };
  }
  if (tags.length > MAX_TAGS) {
    return { name: "TooManyTags", message: `The agent has ${tags.length} tags. Keep at most ${MAX_TAGS}.` };
  }
  const long = tags.find((tag) => byteLength(tag) > MAX_TAG_BYTES);
  if (long === undefined) return undefined;
  return {
    name: "TagTooLong",
    message: `The tag ${quote(long)} has ${byteLength(long)} bytes. Cut it to ${MAX_TAG_BYTES}.`,
  };
}
