export enum ReturnCode {
  Success = 0,
  CalleeTrapped = 1,
  CalleeReverted = 2,
  KeyNotFound = 3,
  TransferFailed = 4,
  OutOfResources = 5,
  EcdsaRecoveryFailed = 7,
  Sr25519VerifyFailed = 8,
  DuplicateContractAddress = 11,
}
