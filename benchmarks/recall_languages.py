"""Whether a question in Korean finds a note in English, and the reverse: `python -m benchmarks.recall_languages`.

A language model wrote the notes and questions, and labelled the answers. Each fact is stored in one language only, as a
Markdown note, and is asked about in both. So every question meets notes of its own language that do not answer it.
"""

import json
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.harness import Report, run
from benchmarks.recall import knowlint, write_records
from knowlint.search.model_files import MULTILINGUAL_MODEL

# Each line has a note, a question in English and one in Korean.
ENGLISH = """
Shipping is free for orders of 50,000 won or more. | What do I have to spend to get free delivery? | 얼마 이상 사야 배송비가 무료야?
Customers may return unopened goods within 30 days for a full refund. | What is our refund policy? | 환불은 며칠 안에 신청해야 해?
The database is backed up every night at 2 am, and copies are kept for a month. | How often do we take backups? | 데이터베이스 백업은 언제 돌아가?
We never deploy on Fridays or on the day before a holiday. | Can I release to production on a Friday? | 금요일에 배포해도 돼?
Passwords need at least twelve characters and are changed every year. | How long must a password be? | 비밀번호는 몇 글자 이상이어야 해?
The office lease ends in November, and the landlord wants 8% more rent. | When does the office rental run out? | 사무실 임대 계약은 언제 끝나?
Mina is allergic to peanuts and shellfish. | Which foods should Mina avoid? | 미나가 못 먹는 음식이 뭐야?
The site was down for two hours because the TLS certificate had expired. | What caused the website outage? | 사이트 장애의 원인이 뭐였어?
New employees get a laptop and a monitor on their first day. | What equipment does a new hire receive? | 신입 사원은 어떤 장비를 받아?
Each pull request needs approval from two reviewers before it is merged. | How many people have to review my code? | 코드 리뷰는 몇 명이 승인해야 해?
Our green tea comes from a family farm on Jeju Island. | Who supplies the green tea? | 녹차는 어디서 들여와?
Invoices go out on the first of the month and must be paid within two weeks. | When is a bill due? | 청구서 납부 기한이 언제야?
Staff may work from home three days a week. | What is the remote work policy? | 재택근무는 일주일에 며칠 가능해?
Product photos are resized to 1,200 pixels and stored as WebP. | What size are the product images? | 상품 사진 크기는 어떻게 맞춰?
The warehouse must stay below 18 degrees, or the leaves lose their aroma. | How cold should the storage room be? | 창고 온도는 몇 도로 유지해야 해?
We dropped the television campaign because it cost too much for the sales it brought. | Why did we stop advertising on TV? | 텔레비전 광고를 왜 중단했어?
Search became slow after the catalogue grew, and a new index fixed it. | How was the slow search mended? | 검색이 느린 문제는 어떻게 해결했어?
Visitors can park in the basement free of charge for two hours. | Where do guests leave their cars? | 방문객 주차는 어디에 해?
A login is locked for ten minutes after five failed attempts. | What happens if I keep failing to sign in? | 로그인에 여러 번 실패하면 어떻게 돼?
The accountant files the value-added tax return every quarter. | Who handles our taxes? | 부가세 신고는 누가 해?
Flights for business trips are booked in economy class unless they last over eight hours. | May I fly business class for work? | 출장 갈 때 비행기 좌석 규정이 뭐야?
The mobile app crashes on old Android phones when the camera opens. | Is there a known bug in the phone app? | 안드로이드 앱이 꺼지는 버그가 있어?
Members earn one point for each 100 won, and points lapse after a year. | When do loyalty points expire? | 적립 포인트 유효 기간이 얼마야?
The newsletter is sent to subscribers on Tuesday mornings. | Which day does the mailing go out? | 뉴스레터는 무슨 요일에 보내?
We chose paper packaging over plastic because customers asked for something recyclable. | Why are the boxes made of paper? | 포장재를 종이로 바꾼 이유가 뭐야?
Joon's daughter starts primary school in March, so he will come in late. | Why will Joon be late in the mornings? | 준이 아침에 늦게 출근하는 이유는?
Exports to Japan need a certificate of origin and a pesticide test. | What paperwork do we need to sell in Japan? | 일본에 수출하려면 어떤 서류가 필요해?
The fire drill takes place twice a year, and everyone meets in the car park. | Where do we gather if there is a fire? | 화재 대피 훈련 때 어디로 모여?
Revenue fell by a fifth in August because of the heat wave. | Why were summer sales poor? | 8월 매출이 왜 떨어졌어?
Personal data of closed accounts is erased after ninety days. | How long do we keep data on former users? | 탈퇴한 회원의 개인정보는 언제 삭제해?
"""  # noqa: E501
KOREAN = """
도서 산간 지역은 배송이 이틀 더 걸린다. | Does delivery to islands take longer? | 섬 지역 배송은 얼마나 더 걸려?
깨진 찻잔은 사진을 보내 주면 새 제품으로 교환해 준다. | What do we do when a cup arrives broken? | 잔이 파손돼서 오면 어떻게 처리해?
서버 로그는 삼십 일 동안 보관한 뒤 지운다. | How long are server logs kept? | 로그 보관 기간이 얼마야?
테스트가 모두 통과하기 전에는 새 버전을 출시하지 않는다. | Can we ship a version while tests are failing? | 테스트가 실패해도 출시할 수 있어?
관리자 계정은 반드시 2단계 인증을 켜야 한다. | Do administrators need two-factor authentication? | 관리자 계정의 보안 규칙이 뭐야?
회의실은 하루 전에 달력에서 예약해야 한다. | How do I book a meeting room? | 회의실 잡으려면 어떻게 해?
대표님은 채식주의자라서 회식 때 고깃집은 피한다. | Does the boss eat meat? | 회식 장소를 고를 때 주의할 점은?
카드사 점검 때문에 새벽에 결제가 사십 분 동안 실패했다. | Why did card payments fail at night? | 새벽에 결제 오류가 난 이유가 뭐야?
연차 휴가는 일 년에 십오 일이고 다음 해로 넘길 수 없다. | How many days of vacation do I get? | 휴가는 며칠이나 쓸 수 있어?
월급은 매달 이십오 일에 지급한다. | When is payday? | 급여일이 언제야?
홍차는 스리랑카에서 배로 수입한다. | Where does the black tea come from? | 홍차 원산지가 어디야?
도매 고객은 백 상자 이상 주문하면 이십 퍼센트 할인을 받는다. | Is there a discount for bulk orders? | 대량으로 주문하면 깎아 줘?
고객 센터는 평일 오전 아홉 시부터 오후 여섯 시까지 전화를 받는다. | What are the hours of customer support? | 상담 전화는 몇 시까지 돼?
로고 색상은 짙은 초록색이고 글꼴은 바꾸면 안 된다. | What colour is our logo? | 로고는 무슨 색이야?
재고가 오십 개 아래로 내려가면 자동으로 발주한다. | When do we reorder stock? | 재고가 부족하면 어떻게 돼?
경쟁사가 가격을 내렸지만 우리는 가격을 유지하기로 했다. | Did we match the competitor's price cut? | 경쟁사 가격 인하에 어떻게 대응했어?
메모리 누수 때문에 서버를 매주 재시작하고 있다. | Why do we restart the server every week? | 서버를 자꾸 재시작하는 이유가 뭐야?
사무실 프린터가 고장 나서 수리 기사가 목요일에 온다. | When will the printer be repaired? | 프린터는 언제 고쳐?
장바구니에 담은 상품은 일주일이 지나면 사라진다. | How long do items stay in the shopping cart? | 장바구니는 얼마나 유지돼?
상표권 분쟁은 변호사가 합의로 마무리했다. | How did the trademark dispute end? | 상표 소송은 어떻게 끝났어?
직원은 해마다 건강 검진을 무료로 받을 수 있다. | Does the company pay for medical check-ups? | 건강 검진 지원이 있어?
우롱차는 구십 도의 물에 삼 분 동안 우린다. | How should oolong tea be brewed? | 우롱차 맛있게 우리는 법은?
생일을 맞은 고객에게는 할인 쿠폰을 문자로 보낸다. | What do customers get on their birthday? | 고객 생일 혜택이 뭐야?
내년 봄에 부산에 두 번째 매장을 연다. | Where will the next shop open? | 새 매장은 어디에 생겨?
디자이너 채용 면접은 다음 주 수요일에 본다. | When are the interviews for the designer job? | 디자이너 면접 일정이 언제야?
수진은 무릎 수술을 받아서 한 달 동안 쉰다. | Why is Sujin on sick leave? | 수진이 왜 회사에 안 나와?
은행 대출은 이자가 너무 높아서 받지 않기로 했다. | Why did we turn down the bank loan? | 대출을 안 받은 이유가 뭐야?
태풍 때문에 항구가 닫혀서 화물이 열흘 늦게 도착했다. | What delayed the cargo? | 화물이 왜 늦었어?
설문 조사에서 고객들은 카페인 없는 차를 가장 원했다. | What did customers ask for most in the survey? | 설문 결과 제일 많은 요청이 뭐였어?
교육비와 책값은 일 년에 백만 원까지 회사가 낸다. | Is there a budget for books and training? | 도서 구입비 지원 한도가 얼마야?
"""  # noqa: E501
UNANSWERED = """
Who won the football match? | 축구 경기는 누가 이겼어?
How far away is the moon? | 달까지 거리가 얼마나 돼?
Recommend a good horror film | 재미있는 공포 영화 추천해 줘
How do I tune a guitar? | 기타 조율은 어떻게 해?
What is the capital of Peru? | 페루의 수도가 어디야?
Why did the dinosaurs die out? | 공룡은 왜 멸종했어?
Will it snow tomorrow? | 내일 눈이 올까?
How do I train a puppy to sit? | 강아지 앉기 훈련은 어떻게 시켜?
Who painted the Mona Lisa? | 모나리자는 누가 그렸어?
What are the rules of chess? | 체스 규칙이 뭐야?
"""
RESULTS, BAR = 3, 0.8


def rows(table: str) -> list[list[str]]:
    return [line.split(" | ") for line in table.strip().split("\n")]


def cases() -> dict[str, list[tuple[str, str]]]:
    """For each direction, its questions with the notes that answer them."""
    return {
        f"{asked} to {written}": [(row[column], row[0]) for row in rows(table)]
        for written, table in (("English", ENGLISH), ("Korean", KOREAN))
        for column, asked in ((1, "English"), (2, "Korean"))
    }


def write_notes(root: Path) -> None:
    run(root, "git", "init", "--quiet")
    for number, (note, *_) in enumerate(rows(ENGLISH) + rows(KOREAN)):
        (root / f"n{number}.md").write_text(f"{note}\n", encoding="utf-8")


def answers(root: Path, questions: list[str], *options: str) -> list[list[str]]:
    write_records(root / "queries", [{"q": question} for question in questions])
    hybrid = "--mode", "hybrid", "--model", MULTILINGUAL_MODEL
    lines = knowlint(root, "recall", "--batch", "queries", "-k", RESULTS, *hybrid, *options).splitlines()
    return [[result["text"] for result in json.loads(line)["results"]] for line in lines]


def measure(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_notes(root := Path(folder))
        for direction, pairs in cases().items():
            questions, notes = map(list, zip(*pairs, strict=True))
            found = list(zip(answers(root, questions), notes, strict=True))
            first = fmean(texts[:1] == [note] for texts, note in found)
            passed = fmean(map(bool, answers(root, questions, "--gate")))
            detail = f"first: {first:.3f}; let through by --gate: {passed:.3f}"
            report.at_least(f"{direction}: recall@{RESULTS}", fmean(note in each for each, note in found), BAR, detail)
        gated = answers(root, [question for row in rows(UNANSWERED) for question in row], "--gate")
        report.at_least("questions with no answer that --gate stops", fmean(not texts for texts in gated), BAR)


if __name__ == "__main__":
    measure(report := Report())
    raise SystemExit(report.missed)
