/** Made once with @scure/sr25519, whose signatures are random. The message is "hello". */
export const SR25519 = {
  publicKey: "0x189dac29296d31814dc8c56cf3d36a0543372bba7538fa322a4aebfebc39e056",
  signature:
    "0xf068ef512d749f05f846a3753fd901c69f0e5abdc729bf76d272ec11e7e86208274b7c9305a2de6cd9ba74cd7dd5962ca902daf4b6fb0f9d44665dc05b29e780",
  message: "0x68656c6c6f",
} as const;
