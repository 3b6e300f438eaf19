import { DEFAULT_MODEL } from "../../../../agents/definition";
import { modelIdFromTag } from "../../../../protocol/agent-id";
import { apiMethod, type RuntimeApi } from "../definitions";
import { agentInfo, readAgentInfo } from "../pallets/agents";
import * as t from "../scale";
import { accountId, h256 } from "../types";

export const agentsApi: RuntimeApi = {
  version: 1,
  methods: {
    get_agent: apiMethod({ agent_id: accountId }, t.option(agentInfo), (view, args) =>
      readAgentInfo(view, args.agent_id),
    ),
  },
};

/** The record's real fields are not public. */
const modelInfo = t.struct("pallet_models::ModelInfo", { tag: t.utf8, active: t.bool });

/** It knows the one model that the testnet is known to have had. */
export const modelsApi: RuntimeApi = {
  version: 1,
  methods: {
    get_model: apiMethod({ model_id: h256 }, t.option(modelInfo), (_view, { model_id }) =>
      model_id === modelIdFromTag(DEFAULT_MODEL) ? { tag: DEFAULT_MODEL, active: true } : undefined,
    ),
  },
};
