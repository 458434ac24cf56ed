from coherence_eval.cli import main

main(prog_name="coh-eval")
