# The public data and models that presets name, each pinned once. A file that several sources
# hold has an anchor. Where no checksum is known, `download` prints the one that it gets.
sources:
  nips:
    downloads:
      - &nips-train
        url: https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/train.lower
        sha256: d42582368635d0fb423738530c86e7d11e633b191dae5aa380b15e65427124e1
      - &nips-valid
        url: https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/val.lower
        sha256: ce8f232bb4a5becfefab728de6b1f8f20a8d1bc19142335c9e55da7344155401
      - &nips-test
        url: https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/test.lower
        sha256: c5dfd0728055e738fab11c7915a3498063b8e7dd67c97ccaf75318937f2fc3a0

  # NIPS, and DiscoEval's arXiv abstracts as outside data.
  nips-arxiv:
    downloads:
      - *nips-train
      - *nips-valid
      - *nips-test
      - &arxiv
        url: https://raw.githubusercontent.com/ZeweiChu/DiscoEval/262b253b4955c5c754607971cc854a4f3fc77030/data/SP/arxiv/test.txt
        sha256: 623120820a5743f17f3dbf46dcd48dc267c21acad0a50cfe2cd6df326587d571

  aan:
    downloads:
      - url: https://raw.githubusercontent.com/EagleW/ACL_titles_abstracts_dataset/9edf1056f2af4d3e2b7be16bbd7054807aa5515f/acl_titles_and_abstracts.txt
        git_blob: 7af934d491ec660dfe7b533b8feaeac4bdd25469

  nsf:
    downloads:
      - url: https://archive.ics.uci.edu/ml/machine-learning-databases/nsfabs-mld/Part1.zip
      - url: https://archive.ics.uci.edu/ml/machine-learning-databases/nsfabs-mld/Part2.zip
      - url: https://archive.ics.uci.edu/ml/machine-learning-databases/nsfabs-mld/Part3.zip

  sind:
    downloads:
      - url: https://raw.githubusercontent.com/steven640pixel/nonautoregressive-sentence-ordering/fdf3173711b4ebfb53a60337d2f058b9e68b67d9/transformers_step/data/sind/train.tsv
        git_blob: e489400f6bca327cf114b47efc9b3e66450e83bc
      - &sind-valid
        url: https://raw.githubusercontent.com/steven640pixel/nonautoregressive-sentence-ordering/fdf3173711b4ebfb53a60337d2f058b9e68b67d9/transformers_step/data/sind/dev.tsv
        sha256: 12da6bc53af95a231034ea158fa2c7778a9900ac3ec335d97810d276d8d09701
      - url: https://raw.githubusercontent.com/steven640pixel/nonautoregressive-sentence-ordering/fdf3173711b4ebfb53a60337d2f058b9e68b67d9/transformers_step/data/sind/test.tsv
        sha256: 31796da0e61fdf43229e0300be19f6810f68d77bbaaeb627adcc41be645d7b09

  roc:
    downloads:
      - url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/train.tsv
        git_blob: ba1d659598ba7a0e7b8e3e9ffe64f5a5c27e85a7
      - &roc-valid
        url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/valid.tsv
        sha256: 2b6bfe3cf471a41ec84ecace9c0277591f0cf69f3cc590bb5a3a6e0b3b89a4ae
      - &roc-test
        url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/test.tsv
        sha256: 258c44ccafeead151abd5834c590afea6a9879443bb46b9c967791bd5e37928b

  # ROCStories without its training file.
  roc-small:
    downloads:
      - *roc-valid
      - *roc-test

  # COMET's weights, which the model of that name lies in.
  comet:
    downloads:
      - url: https://storage.googleapis.com/ai2-mosaic-public/projects/mosaic-kgs/comet-atomic_2020_BART.zip

  # The concept paper's own training files, and the release whose order is its Original.
  commongen:
    credit: CommonGen (Lin et al. 2020, MIT licence).
    downloads:
      - &commongen-train-sets
        url: https://raw.githubusercontent.com/TianhuiZhang/concept_ordering/d067dba2e2a7b04603c64eceb61320c95083e49e/commongen/train/src.txt
        sha256: cb73e6e8917631b557b8806930874eec97dcadedd3b828b2337c60e37f0806a7
      - &commongen-train-sentences
        url: https://raw.githubusercontent.com/TianhuiZhang/concept_ordering/d067dba2e2a7b04603c64eceb61320c95083e49e/commongen/train/tgt.txt
        sha256: 4a9582745b70481ff4775c10167ca0a35887518106160eca26755d15a73a1b29
      - &commongen-dev-sets
        url: https://raw.githubusercontent.com/INK-USC/CommonGen/f5a4d0140876cf862cb41ffc9aefa834d0d6d0f7/dataset/final_data/commongen/commongen.dev.src_alpha.txt
        sha256: d0a4faeced8af82ad6918ee5b6dc6235c87792403926af5a42b0cbf1fa41bc20
      - &commongen-dev-sentences
        url: https://raw.githubusercontent.com/INK-USC/CommonGen/f5a4d0140876cf862cb41ffc9aefa834d0d6d0f7/dataset/final_data/commongen/commongen.dev.tgt.txt
        sha256: 8e88da53f6ca3ce372ac33bae60c022617ee9a67d841420c330ae2f3fd0895bd

  # The same, and the test sets, whose references are private.
  commongen-with-test:
    credit: CommonGen (Lin et al. 2020, MIT licence).
    downloads:
      - *commongen-train-sets
      - *commongen-train-sentences
      - *commongen-dev-sets
      - *commongen-dev-sentences
      - url: https://raw.githubusercontent.com/INK-USC/CommonGen/f5a4d0140876cf862cb41ffc9aefa834d0d6d0f7/dataset/final_data/commongen/commongen.test.src_alpha.txt
        sha256: fc1fb351c73951649d314c106dcb3ba914eb4026683fa7d866377c56f30e7184

  conceptnet:
    downloads:
      - url: https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz
        sha256: accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e

  cochrane:
    credit: Cochrane's plain-language summaries (Devaraj et al. 2021, CC BY 4.0).
    downloads:
      - url: https://raw.githubusercontent.com/AshOlogn/Paragraph-level-Simplification-of-Medical-Texts/edf6504ea28b2458ec6b4c172482ad15387aeeef/data/data-1024/val.target
        sha256: 4a2ebbe3ceb47738a1458bc229d209da1c8ebd7e7cbc17b963b94ce343bcc12b
      - url: https://raw.githubusercontent.com/AshOlogn/Paragraph-level-Simplification-of-Medical-Texts/edf6504ea28b2458ec6b4c172482ad15387aeeef/data/data-1024/test.target
        sha256: d5a2dbac13f2a471e374b1689178d8d1259e98bfc52015559162f9f4656ac70b

  # What the ready English orderers learn from.
  prose:
    credit: |
      ROCStories (Mostafazadeh et al. 2016), NIPS abstracts (Logeswaran et al. 2018), SIND (Huang et al. 2016)
      and DiscoEval's arXiv abstracts (Chen et al. 2019), whose terms have not been confirmed.
      Wikipedia's contributors (CC BY-SA): featured articles, DiscoEval's passages, and SQuAD's
      (Rajpurkar et al. 2016, Du et al. 2017). Wikinews (CC BY 2.5). NTREX (Federmann et al. 2022, CC BY-SA 4.0).
      OpenStax College's textbooks (CC BY 3.0). ProPara (Dalvi et al. 2018, Apache 2.0).
      In the US public domain: State of the Union addresses, collected by David Mimno, and Project Gutenberg's books
      by Aesop, Sherwood Anderson, L. Frank Baum, Isabella Beeton, Frances Hodgson Burnett, Willa Cather, Fannie Farmer,
      James Joyce, Jack London, Hendrik van Loon, Booker T. Washington and H. G. Wells.
    downloads:
      - *nips-train
      - *nips-valid
      - *nips-test
      - *roc-valid
      - *roc-test
      - *sind-valid
      - *arxiv
      - url: https://raw.githubusercontent.com/ZeweiChu/DiscoEval/262b253b4955c5c754607971cc854a4f3fc77030/data/DC/wiki/valid.txt
        sha256: f04f8af0b89d8b45f02922d8dc6185af124283b0d1a9a483187029d74dfa9f05
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_00
        sha256: b4d7b660b5cc908c87697600ff29f8758b48d79bf3979b5c58c868ffa8ba5b15
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_01
        sha256: 36fd20ef0230e6295f4b76548c654e905ce03cefe695d507da86601f00d3f3fc
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_02
        sha256: 8cae1834c5366831c0aca677c39ed600edbe7c3f1b2a5070c2fc4ffda4722867
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_15
        sha256: fd2b01924b380f1c42cd7114d49f110fd865f93f2ea76c2535cab205d24f3d3f
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_16
        sha256: 2847fdd73a5fce3718ee7dff713730fb9305682e85dad8723d22d24bcf9570ec
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_20
        sha256: c26baf2cc532d4f01deb53be7fc2ca19d1941c39e7d913e83863a1041af1f430
      - &wiki-22
        url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_22
        sha256: fc6cb34e064026b695c5ea780c1cf236a8ed81feacbafc75e207767c6aba66d6
      - &wiki-23
        url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_23
        sha256: 194f49b830ea3fcbf3d4a8617fe5dde8544ab9f14ff201544990585925252961
      - &wiki-33
        url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_33
        sha256: 58d97303426fa1402e7b81df4e627014aa9948e2f57f4beafe605ab7b081ea55
      - &wiki-38
        url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_38
        sha256: a3d2dde6446122f8c9892d34d7f3de6100c21cde96941e32f693548f442b515f
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_42
        sha256: ffe823ba772885b3fce55d3530af9936acca35c837a7a0e2af220920d256fd70
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_49
        sha256: 5f6b23758278e85bebe416085b0f1788040c18f4405d480efda14abf21400ef0
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_53
        sha256: 9efb0ddefea610042165d0603c2b337daa2156fc119818f0cfc6057708527a7b
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_55
        sha256: 4d99534c7fdaa189f66521583e03e35a5ac3aa01ed44ad4af3720e1c2bfe96f0
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_62
        sha256: a8662856d4711d77bef2bb00ee5c27ec9e2f06754bdb725fd905c9ef6271c0d0
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_67
        sha256: afd781373ec1a8987dd4a7a94ad5bb7c3bb8a44efd30a5023ebe836d6ad42580
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_68
        sha256: d7a472cdcceb09cf969bf038f5a4f1984203a70da9f0eb33a88466444a58212d
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_73
        sha256: 4f2df347a94955f62118f9f20f98383db1945991c1be1a61f422d1a21854ad02
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_78
        sha256: fddbed964def323e444f76b0ed613ecbb7d371f6f53f6f1f842cbc8aec31e4bc
      - url: https://raw.githubusercontent.com/ag-gipp/wikiextractor/6b6a412dda77cbbda4af9614ebecf30950ae0553/text-excellent/AA/wiki_82
        sha256: f7056e7dc4c35527df6b311c906c9432a44aa96cf37c702dbcc78c5e00df906c
      - &squad
        url: https://raw.githubusercontent.com/tomhosking/squad-du-split/beac7f3ddcdd579010c7352646938e8ab31e8add/test-v1.1.json
        sha256: e7853905d95f255090f58a2af5221c7f2b296934f8a6c1d77b36df4686f0d828
      - url: https://raw.githubusercontent.com/vanatteveldt/wikinews/347254178bf343f3801aac1d03c41cc09c35decb/data/wikinews_2019.csv
        sha256: d65f87b01244679d01c89ec15616fbd8413e7852732432d5895fa4db9b21ac9e
      - url: https://raw.githubusercontent.com/vanatteveldt/wikinews/347254178bf343f3801aac1d03c41cc09c35decb/data/wikinews_2020.csv
        sha256: 42f833b55a848b6a9070c3be7e7ab5e55d3150a3e128419130df5b8283a62f4a
      - url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-src.eng.txt
        sha256: 389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc
      - url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/DOCUMENT_IDS.tsv
        sha256: 88a8b0ff1eae47e83f60dcde01075b8c87d75ced59ca09e0af1eb539958e05d5
      - url: https://raw.githubusercontent.com/tristanhampton/book-boston-cooking-school-cook-book/b16a45cbafc9cf6f2e87085d8c93352f0b916da5/original/the-boston-cooking-school-cook-book.txt
        sha256: f66820c42449e171ebf50253fb7052c5ab8e8338755a03f2d8cd01866f9a7991
      - url: https://raw.githubusercontent.com/GITenberg/The-Book-of-Household-Management_10136/390da3230f06ac1360cfb62a9167845d81d527af/10136.txt
        sha256: c2feaf423761d78b4e0bd63dddb9b203b6262b7f2ce501bc0f0cb4eb828999bc
      - url: https://raw.githubusercontent.com/GITenberg/Aesop-s-Fables--a-new-translation_11339/03c35d1456140f2918222edb9f1ca10992a7f7e8/11339.txt
        sha256: 655566e8d3f5a977a3836d1635418b006ea4b92283fc6fc96460ac59e0b71c2a
      - url: https://raw.githubusercontent.com/GITenberg/Dubliners_2814/05bf50571cba48fc1db1f1c0fe0f663269cb241b/2814-0.txt
        sha256: da7545c112c5580fc1572ee01c422ba25d9d82fe0e56c26e42c337374f72ca5e
      - url: https://raw.githubusercontent.com/GITenberg/My-Antonia_242/0db9f99baf42b6b9ca79a6c1d95e2d9d7142aa2c/242-0.txt
        sha256: 2184bc90b85c927c7122f263be903cd254edf11085da09c95d60337702b0ac35
      - url: https://raw.githubusercontent.com/GITenberg/The-Call-of-the-Wild_215/c1fcf9ec7af90edd09a7a2d3b6f1354b153494d0/215-0.txt
        sha256: 7b3e855dbc4e9833b0281a0bc1d527379d85c14f8dfb389ef916022d6e4d888c
      - url: https://raw.githubusercontent.com/GITenberg/The-Secret-Garden_113/0031c0badd0d3fc83860c941d2f39d4aa345c51b/113-0.txt
        sha256: 8a7aebc835ae37baef0f7b9362ed9fc6372a360e8001f9481c13acf9194cb483
      - url: https://raw.githubusercontent.com/GITenberg/The-War-of-the-Worlds_36/8b08fa3a7cbef117c80b2b437adc46e75c37dbf0/36-0.txt
        sha256: 0c9bea907452abd6e9a31d9152188ef5007f0e2d3e4a52d7a6a627a37616249f
      - url: https://raw.githubusercontent.com/GITenberg/The-Wonderful-Wizard-of-Oz_55/d19a4315b7c6f4471de8840a1a81609b34841dff/55.txt
        sha256: 18274f31ae11aea07ea9b4f707998636c6f75d784c60d7e8fea0b4d5c2d77af6
      - url: https://raw.githubusercontent.com/GITenberg/White-Fang_910/1829d2f990175614318ca9374f38e4cdba435193/910.txt
        sha256: cb8f3e4cfb99e34ad9741ebae21e177bf5fe5edc1c1342dcc5dea2bcdf53f3cb
      - url: https://raw.githubusercontent.com/GITenberg/Winesburg-Ohio--A-Group-of-Tales-of-Ohio-Small-Town-Life_416/476e3a5806794a288b467ea039463f7bad1813e2/416.txt
        sha256: 8d16b7d7a593c630a3e7344e59ac7bb11775d11ab557005a8c3b5411e8617174
      - url: https://raw.githubusercontent.com/GITenberg/The-Story-of-Mankind_754/77c08c9c4e69c3902130d968c5585df55bf913ab/754.txt
        sha256: 68d5657ed71ad9d65124b75d12fff376516535ec78864fd42515cc6ed73a0c0a
      - url: https://raw.githubusercontent.com/GITenberg/Up-from-Slavery--An-Autobiography_2376/f458c3084b1e1e269aac2ebb1a04ae743ae923e5/2376.txt
        sha256: a5769b384951cf65f41950d4c181471c01474318eaffbe64aaceb91cb01fd776
      - url: https://raw.githubusercontent.com/allenai/propara/51a3cccbedcbe5f92276f9925e0ce1e6ec4247bb/data/emnlp18/grids.v1.train.json
        sha256: 6dc048d09c532ef906ba37d5ab814f54c54e56f230184029912eabe415de225d
      - url: https://raw.githubusercontent.com/allenai/propara/51a3cccbedcbe5f92276f9925e0ce1e6ec4247bb/data/emnlp18/grids.v1.dev.json
        sha256: 580ddc66d86a89c747d3e7f2da5cca0eee95444cca66b60b345fe29c93c3fef6
      - url: https://raw.githubusercontent.com/allenai/propara/51a3cccbedcbe5f92276f9925e0ce1e6ec4247bb/data/emnlp18/grids.v1.test.json
        sha256: cf239a45d3eb203aba09ec392cffc81812e5c6fde69d782b01d068efd9e6f370
      - url: https://raw.githubusercontent.com/mimno/jsLDA/4bb520ba157ff5b8a80b88a03785ca181364d950/documents.txt
        sha256: b56f5d52e1e8d78ddcd3bb9c389b1d9051fcc1f3f9c389f835a921cb3ee208a5
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59765.md
        sha256: 21440a80209ce4c119bb3a455f10127e8a552b141302bd112a74bbe21288cebd
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59770.md
        sha256: b27411aa941d67075e9005deb97d3c19c7126a8b1ead1f0ac5e7de91944a0fb4
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59792.md
        sha256: 53265175ef7fa0faea485a955b8b6f121a813be1458f5a330a54e5fa3719ec8f
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59826.md
        sha256: 86c73b8a7fbbd9af810e7e35334ea7009f234c93d34e710bded80814edaa504b
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59856.md
        sha256: c02c46e2843dcae74fc394876922f5209f30e1aa41cf9e4cbc6c3284715b452d
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59862.md
        sha256: 6f2f0ef9cb2c6f60cc9e59b865212fafd02424773c8832050093cdc81a2a4641
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59866.md
        sha256: 6bacf90c357ea4bf87f46d648430b22426e11a284aede6a0af891bc072b6e14a
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59901.md
        sha256: 8f5a4004f9de00109daa72d7ac598ae5407904fe07b2cec7753e68c15f373cc4
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59921.md
        sha256: fb5ed4781df6e0af0ae9325ce8c84c514c3e6a0452f41f46d912d7768ae3cdc3
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59937.md
        sha256: b1f58cf338a843cda1dcb7c79500a82e19f849bc470a102d7d34aa9f25d0414a
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59943.md
        sha256: 60bd21194151b1606e5ba4f3b112931cfffc6e75eb11251f1140a71c7d0465a2
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59972.md
        sha256: 37b381bc8b47a7478d8e3d6a41e3c6badd235ade91c38ec7ee63723247fd3d3e
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59976.md
        sha256: 019335304ab657bd9dcd3680dcee5c8d0425540d7b12235cadc2db1dd9d24c5f
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59979.md
        sha256: 67219ea3d51471e7251f22340e032eb02ebd248855a1f2e0e0c3eef9009d72df
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59989.md
        sha256: 8453ba396b04209d167addbcec7c5fcc5a4a3fef4602abb4a21675f620edec76
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59990.md
        sha256: 8fce0afe159f331ea2f306498056287afeceeaf2ac03cd5d7c3cccf5eff5b826
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m59993.md
        sha256: c8dd63ae157c6abd44044486dd96d135a7416992a6b28781766408c7bb9df706
      - url: https://raw.githubusercontent.com/philschatz/astronomy-book/ff8ede5abbee727f092ae62b108d227a25573c4b/contents/m62195.md
        sha256: f0bd20b40650e25f7029bcf79cdec3153f8f129dc16637760eb5b10ba35c6da6
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45421.md
        sha256: fb47d9803730ce733270928c39faf75b1800704bcb9c968640d585df2152f92d
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45426.md
        sha256: 8dfe0cf1d1ad889be8cd5100a4062d24f0695c7b9f6afbf04520ecea93628704
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45432.md
        sha256: dd8f62c2f855865e667cdb10e140a6defb310f403de86c541c0425cf5bfa859f
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45437.md
        sha256: c57a849478f81424d6324f4a5be0e91f2204c5cc5ffaa2b505374752956b97e4
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45466.md
        sha256: ed77089f91ba44099faec884ae8eea45872c9d99d97fe88a321a7e5cb4da3286
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45485.md
        sha256: 9dcc2ae8085d3a3bebb3e525e35dc60e4c309e5e68e44e9fc0a1a6356767d905
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45512.md
        sha256: 0d999567f34689c5fa7d5e8313e33626b86fa48fbf7e5962ca2a82dd84c3cb6c
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45515.md
        sha256: 72cf4f4a7137115fc8082de61e9efcdc19bca0b040a96acadea0d6d9c3ff2730
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45525.md
        sha256: 542497c13947947cdf64ed806d61775d209b2a780ca5d236109488de855cf60c
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45532.md
        sha256: c026573ed440367c760284d77db7eb7e7a3f72109cc47e6cef6efa61677539b6
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45535.md
        sha256: f7cd20a71e7eac7d6f71786f29c98bbed21ce0c96bd8c7da896501889fdb8e2d
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45538.md
        sha256: 3f173ec81aec15c8ba90ee4da7fca002d32565795e7251a092668b66f68b6f47
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45539.md
        sha256: caf2f058e8b8c1a3c5598d7cbe7357ecf65d2779a943a00848946ffb0f61cf39
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45541.md
        sha256: cee80f68d2231e09d4b80724db92632ce81a8bdf1db25fbd52f897cd0ef02c6e
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45549.md
        sha256: 159ea77459875f6a98ac8c6035d445ed0adfa2fd736ce63e4305ba01117d908f
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45562.md
        sha256: 71fac879092f4ede8bdbc8bb3a12b578dd5e00ad8123a9e1951bb6a1e92c30b7
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45571.md
        sha256: 64af87982bb250e8b252cc9fb85cec4d0ef86ff0fe4ba44e1bb20b7ab4be313e
      - url: https://raw.githubusercontent.com/philschatz/biology-concepts-book/beab455e3b5573c027a24053fddb49e879fe0e5d/contents/m45573.md
        sha256: 0915016d02a0eef36f7311f7dcb9bd280531fb43ee79be501848aad01f0d6318
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48630.md
        sha256: ad091816f181a009706e627b57d738e0f8ae1fe09a26ebce63c81675aa1ba412
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48695.md
        sha256: 9e39b3ba04b6444a3a18bf891ef7449884d46ca83e7ca16dcdc522d698d8eae1
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48696.md
        sha256: aba866226d4ec63ed12a0e63c4a87a0f5a46f767c6ac94ec2f78a5af8ccaed87
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48698.md
        sha256: 1651261edbce30eee2820384f89f691601c1c9224df05629fd9eb80cc61e0c6b
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48699.md
        sha256: 8ef11f14b45aa43757adbe87463a6814fe029efc8a0fa5d8ca148f8e35b2d54f
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48723.md
        sha256: d69f693feb29e65ecc1e78dc3c345fb4b14be9ae45d0c97b7f8e287f5b21cefc
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48784.md
        sha256: 7f9c07cd4d9130cc7d77cb94c3683ad6b3e84c3a270b4595f9bad03c753d477e
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48828.md
        sha256: 68693b90b85e640b5b169e60e4cc2a92ee427bdeec0bb93a4254bcb27748035b
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48833.md
        sha256: 860f6dbf10fe42fb7c64e523e161291ef45f74beba7c736992f99dd4fed0ca8a
      - url: https://raw.githubusercontent.com/philschatz/economics-book/d3f319e7a162fecf1c15c07cd9bf31e6a48e1877/contents/m48835.md
        sha256: e07f793d48eebe24a71c8badc511800b8d25779157a60e435c2ce8f6ba1c1dc7
      - url: https://raw.githubusercontent.com/philschatz/psychology-book/aa152d641e2ad5d7f1eccb74a1e9a9b7bf915b9f/contents/m49006.md
        sha256: 7c3e7eda40ae4eb71489579c675660f254f3365e993a6fc5c9d6e9422d5c3e70
      - url: https://raw.githubusercontent.com/philschatz/psychology-book/aa152d641e2ad5d7f1eccb74a1e9a9b7bf915b9f/contents/m49011.md
        sha256: 45b29e179336c8d874a934ca4a36c4c33eac2efa75ff0154b90e71d8176de228
      - url: https://raw.githubusercontent.com/philschatz/psychology-book/aa152d641e2ad5d7f1eccb74a1e9a9b7bf915b9f/contents/m49017.md
        sha256: f6bc72043b479721ec72bfc49ea00a47bf38b5fe41e0a0e72a3e6e9a1672d047
      - url: https://raw.githubusercontent.com/philschatz/psychology-book/aa152d641e2ad5d7f1eccb74a1e9a9b7bf915b9f/contents/m49088.md
        sha256: 4f36666ab46cf55922e14db2e00437fb0a4b3b41aafd3925364a7741776da259
      - url: https://raw.githubusercontent.com/philschatz/psychology-book/aa152d641e2ad5d7f1eccb74a1e9a9b7bf915b9f/contents/m49112.md
        sha256: 8cfd2252d6d5ef67061623be2bbd73ae5b21b713976304d393705fbc3662f167
      - url: https://raw.githubusercontent.com/philschatz/psychology-book/aa152d641e2ad5d7f1eccb74a1e9a9b7bf915b9f/contents/m49136.md
        sha256: f579f0aec8c68558986f38e36d5a747a84865f99d143da5964140bff65a69df3
      - url: https://raw.githubusercontent.com/philschatz/psychology-book/aa152d641e2ad5d7f1eccb74a1e9a9b7bf915b9f/contents/m49151.md
        sha256: c8db5bf9fdda619838f277a9112ddfb829c5005ba234fd5d7bb48dbf36e0035e
      - url: https://raw.githubusercontent.com/philschatz/psychology-book/aa152d641e2ad5d7f1eccb74a1e9a9b7bf915b9f/contents/m49154.md
        sha256: 6dea0397856b3321d89c7ec9429133e4667059304b675650a2dd0a6bbe15cc85
      - url: https://raw.githubusercontent.com/philschatz/psychology-book/aa152d641e2ad5d7f1eccb74a1e9a9b7bf915b9f/contents/m49237.md
        sha256: ee535400cac268df6108a3798ff35de931edcbc8cf0f6df066d239cf18242d36
      - url: https://raw.githubusercontent.com/philschatz/sociology-book/8f29e07cc2aac36da685b3e805dc3da0e15beb41/contents/m42807.md
        sha256: bd910627ed2a890eb063eebeb2d7cc7bed8edb4e85abc9a02f818fbb2c600f4f
      - url: https://raw.githubusercontent.com/philschatz/sociology-book/8f29e07cc2aac36da685b3e805dc3da0e15beb41/contents/m42866.md
        sha256: ff2faee83333ee1f715721d1e8ea3c6f912f553c7f76ae32a7f3232e64cbd97e
      - url: https://raw.githubusercontent.com/philschatz/sociology-book/8f29e07cc2aac36da685b3e805dc3da0e15beb41/contents/m42922.md
        sha256: 14015016fd11e3cc7d94d600f057323d62c824e441febf30fedfe795e7566ee5
      - url: https://raw.githubusercontent.com/philschatz/sociology-book/8f29e07cc2aac36da685b3e805dc3da0e15beb41/contents/m42960.md
        sha256: 7e04626e62278f7734ddd52acea6aa3bfe926ba5df22caf8112bcd048085ef51
      - url: https://raw.githubusercontent.com/philschatz/sociology-book/8f29e07cc2aac36da685b3e805dc3da0e15beb41/contents/m52770.md
        sha256: b785d50e5c044be726f06dcd3aefcd6e78bf315916283d613e8bd44f0ddc7ed8
      - url: https://raw.githubusercontent.com/philschatz/sociology-book/8f29e07cc2aac36da685b3e805dc3da0e15beb41/contents/m52787.md
        sha256: 619e196a08d259265d2f647a367e33fa83169e53bea44edfdf8aa5b9d12b5e78
      - url: https://raw.githubusercontent.com/philschatz/sociology-book/8f29e07cc2aac36da685b3e805dc3da0e15beb41/contents/m52814.md
        sha256: f2c498be83ede68b1543ad2b8ef93d6ad215ececb982c01554080d7f7dc22c6e
      - url: https://raw.githubusercontent.com/philschatz/sociology-book/8f29e07cc2aac36da685b3e805dc3da0e15beb41/contents/m52919.md
        sha256: 9fec588dddfcf558235823b5feec91d1b584590c23893761ee3f95aeee03f61c
      - url: https://raw.githubusercontent.com/philschatz/sociology-book/8f29e07cc2aac36da685b3e805dc3da0e15beb41/contents/m52946.md
        sha256: cdddade0c127ba0db3fc41fa9b94aa81aa45f5d650192603ee3253a38d162c5d
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m49986.md
        sha256: 3f55ca60534a84e7e38182651246fd612f3c01865b3a80c947f5d960bc6df772
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m49996.md
        sha256: 6b7f979552678d1e7c0893e7db129838a6dd45c3824bc140147050686a1ad420
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m50044.md
        sha256: 564b7d44e687bab2a786a4c75ef5b3e0c34eb3a03ddd6b216f55df20fe32b215
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m50087.md
        sha256: dedc09febc9249d550e3ed2c68b21bf89d979966036eae25ec59e47e07bbd649
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m50095.md
        sha256: 38667197feedfd8804ce89bac3bb737ca1a0025f6de5166d75170c93bdcf92a9
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m50129.md
        sha256: b3430a1422cce93f36e157be01e4f62134e499371084c285e8c9290d5033d3b8
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m50162.md
        sha256: 5a136b4e81422241d6e1445e621fa82803bc8f3f01317654f54d5862d8ba9703
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m50169.md
        sha256: 28673f50f88282adbe37b67d0f1c15b4efdb19bbaae727961af9cffd069ca40e
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m50173.md
        sha256: 55803a0821f112ac6d64584e7ca50e1fb434e71bb96963507f0ab09b13fa5067
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m50179.md
        sha256: 4fc440736854ee05a0c2ea4ecd8ab44d4e07c90b5ef19f5b3f845d14199db33c
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m50203.md
        sha256: be13fa0ac13979b4fac42430685a7217c744510bd7ba88c4de56f27a3efcb2bf
      - url: https://raw.githubusercontent.com/philschatz/us-history-book/635ed5914eb2ea3768169b88e1119587cb037e82/contents/m51702.md
        sha256: 4f9c0fb2ed91fa64a6795f2776e932ce47820fdf63d4f2951fe4e899b2877c93

  # What the ready multilingual orderer learns from.
  languages:
    credit: |
      ROCStories (Mostafazadeh et al. 2016) and NIPS abstracts (Logeswaran et al. 2018), whose terms have not been confirmed.
      Wikipedia's contributors (CC BY-SA): English, German, Korean and Vietnamese articles, and the paragraphs of
      SQuAD (Rajpurkar et al. 2016, Du et al. 2017), ARCD (Mozannar et al. 2019), PIAF (Keraron et al. 2020), JSQuAD (Kurihara et al. 2022),
      NorQuAD (Ivanova et al. 2023) and DRCD (Shao et al. 2018).
      HeQ (Cohen et al. 2023, with Geektime's news) and FaQuAD (Sayama et al. 2019), both CC BY 4.0.
      In the public domain: books by Alexander Pushkin and Leo Tolstoy.
      multilingual@1, which training starts from, also learned from SIND (Huang et al. 2016) and DiscoEval (Chen et al. 2019).
    downloads:
      - *roc-valid
      - *roc-test
      - *squad
      - *nips-train
      - url: https://raw.githubusercontent.com/husseinmozannar/SOQAL/1229d34aa2b7a0b9a2e4858c9268e68f45d7e3c4/data/arcd.json
        sha256: 9d17bd7a4830dbcc12d4b042974138650cc69ee576c6e991050120448cd07633
      - url: https://raw.githubusercontent.com/jeevanv123/german/e75ac4e6df90bcd101bac17881d9dd2ee354ba8f/wiki_12
        sha256: ea1f72b72f08ebd288e0cddde6c496399641169add5c4d08f8b5c84e60d9b063
      - url: https://raw.githubusercontent.com/jeevanv123/german/e75ac4e6df90bcd101bac17881d9dd2ee354ba8f/wiki_40
        sha256: 37ace3597e2776df734ae700e3b16bcd31fcf5877508e8797a5ef35d62d04a5b
      - url: https://raw.githubusercontent.com/etalab-ia/piaf-code/86948a73b26498948e70ad92e4b9b0231eac81f7/piaf-v1.0.json
        sha256: 008229ccefa0195d7e809d777d33149cab03433059c9477bdbadb4838a277cd2
      - url: https://raw.githubusercontent.com/yahoojapan/JGLUE/6f071c09316baae89c3d083a90985b4b1cb9968c/datasets/jsquad-v1.3/valid-v1.3.json
        sha256: fb0a57a35281ff03bbe7f0e878cff5b577985fbe6fcb242e7e8ddb63d1c0ab11
      - url: https://raw.githubusercontent.com/97danielj/WordEmbedding/2e427337521cd4747d20efef073b8a885c97fd04/text/AA/wiki_05
        sha256: 3ae9c9f39f40f3ec4a33dfb80c111ab97ff104d6517bea27163b606eeb864430
      - url: https://raw.githubusercontent.com/ltgoslo/NorQuAD/701f7db6a51f0264a282ce1ff8e59580251b391e/data/annotation/wikipedia/answers_1.json
        sha256: 90526fc70e4068ed768fc7a530aeeb5b6f6beb63929ffd1361363a50cb409121
      - url: https://raw.githubusercontent.com/DRCKnowledgeTeam/DRCD/b944790de5af02c5fbb7cd9cb1473d27d169eebf/DRCD_dev.json
        sha256: e236df03861ba241bd7b29628cd48b3b8e339c60137e041a4358b5320ed61928
      - url: https://raw.githubusercontent.com/97danielj/WordEmbedding/2e427337521cd4747d20efef073b8a885c97fd04/text/AA/wiki_20
        sha256: 6ba1a79fef2dbb8baa38e3dbce09e27e9d33d2ba8e2a9bba84d50d6fb7221258
      - url: https://raw.githubusercontent.com/ltgoslo/NorQuAD/701f7db6a51f0264a282ce1ff8e59580251b391e/data/annotation/wikipedia/answers_2.json
        sha256: dc4d77591c51825813f0e67e810e6da656e31912b63d965283d8d8704295269a
      - url: https://raw.githubusercontent.com/yahoojapan/JGLUE/6f071c09316baae89c3d083a90985b4b1cb9968c/datasets/jsquad-v1.3/test-v1.3.json
        sha256: 0078f3f2e1604a201700c24139e198344fa689e02282fc00adaa31687cce2aff
      - url: https://raw.githubusercontent.com/tuananh1406/them_dau_tieng_viet/db2898d71bc733008a646cc55ef710c9eb5fca5e/output/AA/wiki_01
        sha256: ed3d757ce41daf81d3214f7b56357fc6e551b656b8764d9447e497ea206ed6f1
      - url: https://raw.githubusercontent.com/NNLP-IL/Hebrew-Question-Answering-Dataset/f46d2ff1b796a95e897530f167ae0d5bed123fe1/data/data%20v1.1/val%20v1.1.json
        sha256: 18650c947b1a01adf180df7083c096e3bcb4279483cb7fdc67147cba1b7817ba
      - url: https://raw.githubusercontent.com/liafacom/faquad/6ad978f20672bb41625b3b71fbe4a88b893d0a86/data/dataset.json
        sha256: bd515d8890a9ff02a50aeb07ce76be408be54e9e384ce989caec1045a8e04588
      - url: https://raw.githubusercontent.com/d0rj/RusLit/4509680428729da225a73a22008133660f92bb7e/prose/Pushkin/%D0%98%D1%81%D1%82%D0%BE%D1%80%D0%B8%D1%8F%20%D0%9F%D1%83%D0%B3%D0%B0%D1%87%D1%91%D0%B2%D0%B0.txt
        sha256: 9cf98ad69bdc15f1016aaab9a0313bcbec019f49eb87f2555e5fdcdfe1088264
      - url: https://raw.githubusercontent.com/d0rj/RusLit/4509680428729da225a73a22008133660f92bb7e/prose/Tolstoy/%D0%A5%D0%B0%D0%B4%D0%B6%D0%B8-%D0%9C%D1%83%D1%80%D0%B0%D1%82.txt
        sha256: 4b86d21e53a94abff57f8ecd90f2d72976f4d0c3e6e79b3dfc49d76239006980
      - *wiki-22
      - *wiki-23
      - *wiki-33
      - *wiki-38

models:
  minilm:
    hub: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    sha256: 53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db
  t5-small:
    hub: google-t5/t5-small
    revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
    sha256: bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc
  comet:
    path: data/sources/comet
  deberta-base:
    hub: microsoft/deberta-base
  roberta-base:
    hub: FacebookAI/roberta-base
    revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
    sha256: 5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81
    credit: RoBERTa (Liu et al. 2019, MIT licence).
  roberta-large:
    hub: FacebookAI/roberta-large
    revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
    sha256: 047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38
  bert-base-uncased:
    hub: google-bert/bert-base-uncased
    revision: 86b5e0934494bd15c9632b12f734a8a67f723594
    sha256: 68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3
  albert-base:
    hub: albert/albert-base-v2
    revision: 8e2f239c5f8a2c0f253781ca60135db913e5c80c
    sha256: d24c30ec641e40087eed68adf958afe2dab0432790ec3ffa88b31ce773ae33eb
    credit: ALBERT (Lan et al. 2020, Apache 2.0).
  bart-base:
    hub: facebook/bart-base
    revision: aadd2ab0ae0c8268c7c9693540e9904811f36177
    sha256: 1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b
  bart-large:
    hub: facebook/bart-large
  t5-base:
    hub: google-t5/t5-base
    revision: a9723ea7f1b39c1eae772870f3b547bf6ef7e6c1
    sha256: a90903540cc02cbeb7ff9f823f1a80eb778c7e22426a0e620b01c77a5ec8f5b4
  t5-large:
    hub: google-t5/t5-large
    revision: 150ebc2c4b72291e770f58e6057481c8d2ed331a
    sha256: bb566a699a6939ffa2ac2fa7eb26fd02b13d4d14956186d7af1e46ce19c67d32
  gpt2:
    hub: openai-community/gpt2
    revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e
    sha256: 248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707
  xlm-roberta-base:
    hub: FacebookAI/xlm-roberta-base
    revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
    sha256: 6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb
    credit: XLM-R (Conneau et al. 2020, MIT licence).
  flan-t5-base:
    hub: google/flan-t5-base
    revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
    sha256: 1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8
    credit: Flan-T5 (Chung et al. 2022, Apache 2.0). Its own training included CommonGen's train split.
  flan-t5-large:
    hub: google/flan-t5-large
    revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
    sha256: a9dd06ce490f139af36e9eb77dd3758b4fd07a08a73d5a1abe5ff2591e2d388e
    credit: Flan-T5 (Chung et al. 2022, Apache 2.0). Its own training included CommonGen's train split.
  smollm2:
    hub: HuggingFaceTB/SmolLM2-135M
    revision: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    sha256: 80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1
    credit: SmolLM2 (Hugging Face, Apache 2.0).
