# The revision of each stage's code. It rises when Ordo gives another output for the same inputs,
# so an upgrade reruns only those stages. `ordo init .` renews this file.
download: 1
fetch_model: 1
prepare_documents: 1
embed: 1
train_orderer: 1
score_pairs: 1
evaluate_orders: 1
prepare_concepts: 1
prepare_conceptnet: 1
walk: 1
plan: 1
evaluate_plans: 1
train_generator: 1
train_critic: 1
generate: 1
evaluate_sentences: 1
system_orders: 1
system_transfer: 1
system_plans: 1
system_sentences: 1
report: 1
